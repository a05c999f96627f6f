#include "replay/explain/lead_in.h"

#include <algorithm>
#include <ranges>

#include "replay/selection.h"
#include "rules/policy/rule_queries.h"
#include "rules/warm_start.h"

namespace trimtab::replay {
namespace {

/// An hour at the default interval, since a held count can be older than any window.
constexpr std::int64_t shortest_lead_in = 240;
constexpr std::int64_t longest_lead_in = 10'000;

std::int64_t cycles_remembered(const rules::Rule& rule) {
  const rules::ScalingPolicy& policy = *rule.policy();
  Duration deferral{};
  for (const rules::RulePart& part : parts_of(rule)) {
    if (part.policy.rollout) {
      deferral = std::max(deferral, part.policy.max_defer);
    }
  }
  return rules::WarmStart(rule, {}, {}, {}).cycles() + ((policy.settle + deferral) / policy.interval) +
         policy.breaker.trip_after + policy.breaker.close_after;
}

/// Also if no query of the rule can tell.
bool shows_data(const rules::Rule& rule, const rules::Answers& answers) {
  bool can_tell = false;
  bool has_series = false;
  rules::for_each_query(*rule.kind, [&](const rules::Query& query, rules::QueryPurpose purpose) {
    const rules::Answer& answer = *answers[query].value;
    if (!query.answers_without_data) {
      can_tell = can_tell || purpose.use == rules::QueryUse::required;
      has_series = has_series || answer.target_count() > 0 || answer.series_count() > 0 ||
                   !answer.values_for({}).empty();
    }
  });
  return has_series || !can_tell;
}

bool has_counts(const Frame& frame, const rules::Rule& rule, const Workloads& workloads,
                const TargetId& member) {
  const rules::Answers answers = frame.answers(rule.id);
  const std::vector<rules::RulePart> parts = parts_of(rule);
  const rules::WorkloadCache unwatched;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const auto& [target, policy] = parts[index];
    const rules::TargetObserver observer(
        policy, answers, policy.watch() != nullptr ? workloads.at({rule.id, index}) : unwatched,
        moment_at(frame.time()), rules::CountSource::replay);
    if (target != nullptr ? !observer.observe(*target).current : !observer.lists(member)) {
      return false;
    }
  }
  return shows_data(rule, answers);
}

}  // namespace

Period lead_in(const rules::Rules& rules, WallTime cycle, std::span<const GaugeSample> samples) {
  const Duration interval = rules.front().policy()->interval;
  std::int64_t cycles = shortest_lead_in;
  for (const rules::Rule& rule : rules) {
    cycles = std::max(cycles, std::min(cycles_remembered(rule), longest_lead_in));
  }
  WallTime first = std::max(cycle - (cycles * interval), WallTime());
  if (!samples.empty()) {
    const auto started = std::ranges::min(samples | std::views::transform(&GaugeSample::started));
    first = std::clamp(cycle_at(started.value_or(first), interval), first, cycle);
  }
  return Period::between(first, cycle, interval);
}

Result<std::optional<WallTime>> first_cycle_with_data(Trace& trace, const Narrowed& narrowed,
                                                      const Period& period) {
  const Selection selection(narrowed.target.path());
  const Workloads workloads = trace.workloads();
  std::optional<WallTime> first;
  const auto look = [&](const Frame& frame) {
    const auto has_it = [&](const rules::Rule& rule) {
      const bool may_own =
          narrowed.is_in_a_fleet ? rule.as<rules::Fleet>() != nullptr : selection.names(rule);
      return may_own && has_counts(frame, rule, workloads, narrowed.target);
    };
    if (std::ranges::any_of(narrowed.rules, has_it)) {
      first = frame.time();
    }
    return !first;
  };
  return trace.play(period, look).map([&] { return first; });
}

}  // namespace trimtab::replay
