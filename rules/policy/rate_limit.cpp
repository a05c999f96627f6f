#include "rules/policy/rate_limit.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace trimtab::rules {

std::optional<Replicas> RateLimit::furthest(Replicas start, Direction direction) const {
  if (!replicas && !percent) {
    return std::nullopt;
  }
  // An HPA rounds a percentage towards the larger change, in both directions.
  const double by_percent = percent ? std::ceil(start * *percent / 100) : NAN;
  const double by_count = replicas ? static_cast<double>(*replicas) : NAN;
  const double change =
      select == Select::max ? std::fmax(by_percent, by_count) : std::fmin(by_percent, by_count);
  constexpr double most = std::numeric_limits<Replicas>::max();
  return static_cast<Replicas>(
      std::clamp(direction == Direction::up ? start + change : start - change, 0.0, most));
}

}  // namespace trimtab::rules
