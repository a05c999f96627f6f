#include "rules/decide.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace trimtab::rules {
namespace {

/// 2.1 / 0.3 is 7.000000000000001, which is not a reason for an eighth replica.
constexpr double rounding_slack = 1e-12;

Replicas round_up(double replicas) {
  constexpr double most = std::numeric_limits<Replicas>::max();
  return static_cast<Replicas>(std::clamp(std::ceil(replicas * (1 - rounding_slack)), 0.0, most));
}

bool within_tolerance(double replicas, const Rule& rule, Replicas standing) {
  return replicas >= standing * (1 - rule.scale_down.tolerance) * (1 - rounding_slack) &&
         replicas <= standing * (1 + rule.scale_up.tolerance) * (1 + rounding_slack);
}

std::optional<Step> recommend(const Situation& situation) {
  std::optional<Replicas> highest;
  Replicas without_tolerance = 0;
  for (std::size_t index = 0; index < situation.signals.size(); ++index) {
    const SignalReading& reading = situation.signals[index];
    if (reading.wants) {
      highest = std::max(highest, reading.wants);
      without_tolerance =
          std::max(without_tolerance, round_up(*reading.verdict / situation.rule.signals[index].per_replica));
    }
  }
  if (!highest) {
    return std::nullopt;
  }
  return Step{Stage::recommendation, *highest,
              *highest == without_tolerance ? Reason::signal : Reason::tolerance};
}

Step apply_window(Replicas count, const Situation& situation) {
  const Replicas standing = situation.history.standing();
  if (count >= standing) {
    return {Stage::window, count};
  }
  const Window& window = situation.history.scale_down_window();
  const auto end_of = [&](Instant time) {
    return situation.now.wall_time_of(time + situation.rule.scale_down.window);
  };
  const Replicas held = std::min(standing, window.highest().value_or(0));
  const WallTime filled = end_of(window.complete_since());
  if (held < standing && filled > situation.now.wall) {
    return {Stage::window, standing, Reason::starting, filled};
  }
  if (const auto recorded = window.last_at_least(held); recorded && held > count) {
    return {Stage::window, held, Reason::scale_down_window, end_of(*recorded)};
  }
  return {Stage::window, count};
}

Step apply_breaker(Replicas count, const Situation& situation) {
  const Replicas standing = situation.history.standing();
  if (situation.breaker.tripped() && situation.rule.breaker.action == breaker::Action::max) {
    return {Stage::breaker, situation.bounds.max, Reason::breaker_max};
  }
  if (situation.breaker.state() != breaker::State::closed && count <= standing) {
    return {Stage::breaker, standing, Reason::breaker_hold};
  }
  if (count < standing && situation.now.steady < situation.recovery_ends) {
    return {Stage::breaker, standing, Reason::recovery_hold,
            situation.now.wall_time_of(situation.recovery_ends)};
  }
  return {Stage::breaker, count};
}

Step apply_bounds(Replicas count, const Situation& situation) {
  if (count > situation.bounds.max) {
    return {Stage::bounds, situation.bounds.max, Reason::max_replicas};
  }
  if (count < situation.bounds.min) {
    return {Stage::bounds, situation.bounds.min, Reason::min_replicas};
  }
  return {Stage::bounds, count};
}

}  // namespace

Replicas wanted_by(const Signal& signal, double value, const Rule& rule, Replicas standing) {
  const double replicas = value / signal.per_replica;
  return within_tolerance(replicas, rule, standing) ? standing : round_up(replicas);
}

Outcome decide(const Situation& situation) {
  constexpr std::array stages{apply_window, apply_breaker, apply_bounds};
  Outcome outcome{.desired = situation.history.standing()};
  outcome.steps.reserve(stages.size() + 1);
  if (const auto recommendation = recommend(situation)) {
    outcome.recommended = outcome.desired = outcome.steps.emplace_back(*recommendation).replicas;
  }
  for (const auto stage : stages) {
    outcome.desired = outcome.steps.emplace_back(stage(outcome.desired, situation)).replicas;
  }
  return outcome;
}

}  // namespace trimtab::rules
