#include "config/schema/shaping.h"

#include <algorithm>

#include "kube/kinds.h"
#include "net/url.h"

namespace trimtab::config {
namespace {

using rules::RatePolicy;

constexpr int most_cycles = 1'000'000;
constexpr std::size_t most_policies = 16;

std::optional<double> read_percent(Section& section, Direction direction) {
  const auto percent = section.number("percent");
  if (percent && (*percent < 0 || (direction == Direction::down && *percent > 100))) {
    section.report("percent", direction == Direction::down ? "`percent` must be from 0 to 100"
                                                           : "`percent` must be at least 0");
  }
  return percent;
}

std::vector<RatePolicy> read_own_policies(Section& section, Direction direction, Duration interval) {
  const bool is_up = direction == Direction::up;
  const Duration period = section.duration("period", Duration(1)).value_or(interval);
  const auto replicas = section.integer("replicas", 0, most_replicas);
  const auto percent = read_percent(section, direction);
  std::vector<RatePolicy> policies;
  if (replicas || (is_up && !section.is_unset("replicas"))) {
    policies.push_back({static_cast<double>(replicas.value_or(4)), RatePolicy::Unit::replicas, period});
  }
  // The default percentage is so wide that it would leave a count of replicas without effect.
  if (percent || (!replicas && !section.is_unset("percent"))) {
    policies.push_back({percent.value_or(is_up ? 1000 : 100), RatePolicy::Unit::percent, period});
  }
  return policies;
}

RatePolicy read_listed_policy(Section& section, Direction direction, Duration interval) {
  if (section.has("replicas") == section.has("percent")) {
    section.report_missing("each of `policies` has either `replicas` or `percent`");
  }
  const auto replicas = section.integer("replicas", 0, most_replicas);
  const double percent = read_percent(section, direction).value_or(0);
  const Duration period = section.duration("period", Duration(1)).value_or(interval);
  section.finish();
  return replicas ? RatePolicy{static_cast<double>(*replicas), RatePolicy::Unit::replicas, period}
                  : RatePolicy{percent, RatePolicy::Unit::percent, period};
}

rules::RateLimit read_rate_limit(Section& section, Direction direction, Duration interval) {
  rules::RateLimit limit{
      read_own_policies(section, direction, interval),
      section.choice<rules::Select>("select", {"max", "min", "disabled"}).value_or(rules::Select::max)};
  const bool overrides_default =
      !section.has_own("policies") && (section.has_own("replicas") || section.has_own("percent"));
  if (!section.has("policies") || overrides_default) {
    return limit;
  }
  for (const std::string_view key : {"replicas", "percent", "period"}) {
    section.report_unused(key, "a table without `policies`, each of which has its own");
  }
  limit.policies.clear();
  for (Section& listed : section.tables("policies")) {
    limit.policies.push_back(read_listed_policy(listed, direction, interval));
  }
  if (limit.policies.empty() || limit.policies.size() > most_policies) {
    section.report("policies", fmt::format("`policies` has from 1 to {} entries", most_policies));
  }
  return limit;
}

void read_direction(Section& section, Direction direction, Duration interval, rules::Shaping& shaping) {
  shaping.tolerance = section.number("tolerance").value_or(shaping.tolerance);
  if (shaping.tolerance < 0 || shaping.tolerance >= 1) {
    section.report("tolerance", "`tolerance` must be at least 0 and below 1; 0.1 means 10%");
  }
  shaping.window = section.duration("window").value_or(shaping.window);
  shaping.limit = read_rate_limit(section, direction, interval);
}

void read_deferral(Section& section, std::span<rules::TargetPolicy* const> workloads) {
  enum class DuringRollout : std::uint8_t { defer, allow };
  const auto chosen = section.choice<DuringRollout>("during_rollout", {"defer", "allow"});
  const Duration max_defer = section.duration("max_defer", Duration(1)).value_or(std::chrono::hours(1));
  const bool can_tell = std::ranges::any_of(workloads, [](const rules::TargetPolicy* policy) {
    return policy->watch() != nullptr || policy->rollout;
  });
  bool defers = false;
  for (rules::TargetPolicy* policy : workloads) {
    policy->max_defer = max_defer;
    if (chosen == DuringRollout::allow) {
      policy->rollout.reset();
    } else if (policy->watch() != nullptr && !policy->rollout &&
               (chosen || is_ordinal(kube::shape_of(policy->watch()->kind)))) {
      policy->rollout = rules::KubernetesField();
    }
    defers = defers || policy->rollout;
  }
  if (!can_tell && chosen != DuringRollout::allow) {
    section.report_unused("during_rollout", "`rollout`, a query that detects a rollout");
    section.report_unused("max_defer", "`rollout`, a query that detects a rollout");
  } else if (!defers) {
    section.report_unused("max_defer", R"(`during_rollout = "defer"`)");
  }
}

void check_action_key(Section& section, std::string_view key, bool needed, std::string_view action) {
  if (!needed) {
    section.report_unused(key, fmt::format(R"(`action = "{}"`)", action));
  } else if (!section.has(key)) {
    section.report_missing(fmt::format(R"(`{}` is required with `action = "{}"`)", key, action));
  }
}

}  // namespace

void read_shaping(Section& target, rules::ScalingPolicy& policy,
                  std::span<rules::TargetPolicy* const> workloads) {
  Section up = target.table("scale_up");
  read_direction(up, Direction::up, policy.interval, policy.scale_up);
  up.finish();
  Section down = target.table("scale_down");
  read_direction(down, Direction::down, policy.interval, policy.scale_down);
  read_deferral(down, workloads);
  down.finish();
}

breaker::Settings read_breaker(Section section) {
  using breaker::Action;
  breaker::Settings settings;
  settings.action =
      section.choice<Action>("action", {"freeze", "max", "fallback", "webhook"}).value_or(settings.action);
  // The last, `skipped`, never reaches a breaker.
  if (const auto faults =
          section.choices("on", std::span(enum_names<FaultKind>).first(enum_count<FaultKind> - 1))) {
    settings.on.reset();
    for (const std::size_t fault : *faults) {
      settings.on.set(fault);
    }
  }
  settings.replicas = section.integer("replicas", 0, most_replicas).value_or(0);
  settings.url = section.parsed("url", net::parse_url).value_or("");
  check_action_key(section, "replicas", settings.action == Action::fallback, "fallback");
  check_action_key(section, "url", settings.action == Action::webhook, "webhook");
  settings.trip_after = section.integer("trip_after", 1, most_cycles).value_or(settings.trip_after);
  settings.close_after = section.integer("close_after", 1, most_cycles).value_or(settings.close_after);
  section.finish();
  return settings;
}

}  // namespace trimtab::config
