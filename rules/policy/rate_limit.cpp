#include "rules/policy/rate_limit.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace trimtab::rules {
namespace {

// An HPA rounds a percentage towards the larger change, in both directions. Waking from zero is free.
double reach_of(const RatePolicy& policy, Replicas start, Direction direction) {
  const double change =
      policy.unit == RatePolicy::Unit::percent ? std::ceil(start * policy.amount / 100) : policy.amount;
  const double allowed = start == 0 ? HUGE_VAL : change;
  return direction == Direction::up ? start + allowed : start - allowed;
}

}  // namespace

std::optional<Replicas> RateLimit::furthest(Direction direction,
                                            const std::function<Replicas(Duration)>& count_before) const {
  if (policies.empty()) {
    return std::nullopt;
  }
  const bool takes_highest = (select == Select::max) == (direction == Direction::up);
  double chosen = NAN;
  for (const RatePolicy& policy : policies) {
    const double reach = reach_of(policy, count_before(policy.period), direction);
    chosen = takes_highest ? std::fmax(chosen, reach) : std::fmin(chosen, reach);
  }
  constexpr double most = std::numeric_limits<Replicas>::max();
  return static_cast<Replicas>(std::clamp(chosen, 0.0, most));
}

Duration RateLimit::longest_period() const {
  return policies.empty() ? Duration::zero() : std::ranges::max(policies, {}, &RatePolicy::period).period;
}

}  // namespace trimtab::rules
