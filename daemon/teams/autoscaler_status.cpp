#include "daemon/teams/autoscaler_status.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <tuple>

#include "config/autoscalers/keys.h"
#include "core/text.h"
#include "render/words.h"

namespace trimtab::daemon {
namespace {

using namespace std::chrono_literals;
using kube::Condition;
using rules::Decision;
using rules::Reason;

constexpr std::size_t longest_message = 2000;

/// `max_replicas` gives `MaxReplicas`.
std::string as_reason(std::string_view name) {
  std::string reason = config::camel_case(name);
  reason.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(reason.front())));
  return reason;
}

/// Prometheus's own types of error for a query that does not parse and one that cannot be evaluated, and the
/// statuses that go with them.
bool is_refusal(const Fault& fault) {
  constexpr std::array<std::string_view, 5> starts{"bad_data:", "execution:", "HTTP 400", "HTTP 422",
                                                   "the result is a "};
  return fault.kind == FaultKind::query_error &&
         std::ranges::any_of(starts, [&](std::string_view start) { return fault.detail.starts_with(start); });
}

/// Null if there is none.
const rules::Reading* find_reading(const Decision& decision, const auto& is_wanted) {
  const rules::Reading* found = nullptr;
  decision.for_each_reading([&](const rules::Reading& reading) {
    found = found == nullptr && !reading.verdict && is_wanted(reading) ? &reading : found;
  });
  return found;
}

Condition readiness(const config::Roster::Standing& standing, const Decision* decision) {
  const auto not_ready = [](std::string_view reason, std::string message) {
    return Condition{std::string(ready_condition), false, std::string(reason), std::move(message)};
  };
  if (const auto& refusal = standing.refusal) {
    return not_ready(
        refusal->reason,
        refusal->message + (standing.rule != nullptr ? "; the last good spec is still in use" : ""));
  }
  if (const Verdict& count = decision->current.verdict; !count) {
    return not_ready(count.error().kind == FaultKind::empty ? "WorkloadNotFound" : "WorkloadUnreadable",
                     count.error().detail);
  }
  if (const rules::Reading* refused = refused_reading(*decision)) {
    return not_ready("QueryRefused", describe_refusal(*refused));
  }
  if (const auto& floor = decision->policy->at_least;
      floor && !(decision->at_least && decision->at_least->source)) {
    return not_ready("AtLeastNotFound", fmt::format("{} is not a target, or has no decision",
                                                    floor->source_for(decision->target).path()));
  }
  if (decision->write && decision->write->in_trouble()) {
    return not_ready("CannotWrite", render::describe_writing(*decision));
  }
  if (const auto& problems = decision->annotation_problems(); !problems.empty()) {
    return not_ready("InvalidAnnotation", join(problems, "; "));
  }
  return {std::string(ready_condition), true, "InForce", "the spec is in use"};
}

Condition data_health(const Decision& decision) {
  const rules::Reading* faulty =
      find_reading(decision, [](const rules::Reading& reading) { return reading.is_fault(); });
  const std::string fault =
      faulty != nullptr ? fmt::format("; `{}`: {}", faulty->name, render::describe(faulty->verdict.error()))
                        : "";
  const bool is_closed = decision.breaker == breaker::State::closed;
  return {"DataHealthy", is_closed && faulty == nullptr,
          is_closed && faulty != nullptr ? "Degraded" : "Breaker" + as_reason(name(decision.breaker)),
          fmt::format("the breaker is {}{}", name(decision.breaker), fault)};
}

Condition limitation(const Decision& decision) {
  constexpr std::array limits{Reason::min_replicas, Reason::max_replicas, Reason::at_least,
                              Reason::rate_limit,   Reason::budget,       Reason::guard,
                              Reason::max_growth,   Reason::no_effect,    Reason::pinned,
                              Reason::frozen,       Reason::paused};
  const rules::Step* step = decision.deciding_step();
  if (step == nullptr || std::ranges::count(limits, decision.reason()) == 0) {
    return {"ScalingLimited", false, "WithinLimits", "the desired count is not limited"};
  }
  return {"ScalingLimited", true, as_reason(name(decision.reason())), render::because(decision, *step)};
}

kube::ShadowReport::Side side_of(const rules::ShadowTally::Side& side) {
  return {side.replica_seconds / 3600, side.changes, side.higher_for, side.most_above};
}

void add_decision(const Decision& decision, kube::AutoscalerStatus& status) {
  if (decision.counts) {
    status.desired = decision.counts->desired;
    status.current = decision.counts->current;
  }
  status.reason = name(decision.reason());
  status.message = printable(render::sentence(decision), longest_message);
  status.conditions.push_back(data_health(decision));
  status.conditions.push_back(limitation(decision));
  if (const auto& tally = decision.shadow) {
    status.shadow = {tally->length, side_of(tally->own), side_of(tally->real)};
  }
}

bool says_the_same(const Condition& next, const Condition& written) {
  const bool has_steady_message =
      next.reason == "InvalidSpec" || next.reason == "Conflict" || next.reason == "InvalidAnnotation";
  return std::tie(next.type, next.is_true, next.reason) ==
             std::tie(written.type, written.is_true, written.reason) &&
         (!has_steady_message || next.message == written.message);
}

// While a shadow differs from its workload, the report is renewed ever more rarely, down to once an hour.
bool is_report_due(const kube::AutoscalerStatus& next, const kube::AutoscalerStatus& written) {
  if (!next.shadow || !written.shadow) {
    return next.shadow.has_value() != written.shadow.has_value();
  }
  const Duration before = written.shadow->length;
  const bool has_begun_anew = next.shadow->length < before;
  return next.desired != next.current &&
         (has_begun_anew || next.shadow->length >= before + std::clamp<Duration>(before, 10s, 1h));
}

}  // namespace

const rules::Reading* refused_reading(const Decision& decision) {
  return find_reading(decision, [&](const rules::Reading& reading) {
    return &reading != &decision.current && is_refusal(reading.verdict.error());
  });
}

std::string describe_refusal(const rules::Reading& refused) {
  return fmt::format("the query of `{}` is refused: {}", refused.name, refused.verdict.error().detail);
}

bool has_all_answers(const Decision& decision) {
  return find_reading(decision, [](const rules::Reading& reading) {
           const FaultKind kind = reading.verdict.error().kind;
           return kind == FaultKind::unreachable || kind == FaultKind::query_error ||
                  kind == FaultKind::skipped;
         }) == nullptr;
}

kube::AutoscalerStatus status_of(const config::Roster::Standing& standing, const Decision* decision,
                                 WallTime now) {
  kube::AutoscalerStatus status{.observed_generation = standing.object.generation,
                                .last_good_spec = std::string(standing.last_good_spec),
                                .conditions = {readiness(standing, decision)}};
  if (decision != nullptr) {
    add_decision(*decision, status);
  } else {
    status.reason = standing.refusal->reason;
    status.message = printable(standing.refusal->message, longest_message);
  }
  for (Condition& condition : status.conditions) {
    const Condition* before = standing.object.status.condition(condition.type);
    condition.message = printable(condition.message, longest_message);
    condition.since =
        before != nullptr && before->is_true == condition.is_true ? before->since : format_rfc3339(now);
  }
  return status;
}

bool is_worth_writing(const kube::AutoscalerStatus& next, const kube::AutoscalerStatus& written) {
  const auto essence = [](const kube::AutoscalerStatus& status) {
    return std::tie(status.observed_generation, status.desired, status.current, status.reason,
                    status.last_good_spec);
  };
  return essence(next) != essence(written) ||
         !std::ranges::equal(next.conditions, written.conditions, says_the_same) ||
         is_report_due(next, written);
}

}  // namespace trimtab::daemon
