#include "rules/target/readings.h"

#include <algorithm>

namespace trimtab::rules {

bool Readings::allows_zero() const {
  const BoundsOverride annotated = annotated_bounds();
  return annotated.min == 0 || annotated.max == 0 || pin == 0 || policy->allows_zero();
}

std::span<const std::string> Readings::annotation_problems() const {
  return annotations ? annotations->problems : std::span<const std::string>();
}

double Readings::goal_of(const Signal& signal) const {
  const bool annotated = annotations && annotations->per_replica.contains(signal.name);
  return annotated ? annotations->per_replica.at(signal.name) : signal.goal;
}

Bounds Readings::bounds_in_force(const BoundsOverride& scheduled) const {
  if (pin) {
    return {*pin, *pin};
  }
  const Bounds own = policy->bounds.in_force(annotated_bounds(), scheduled, state);
  const Replicas max = std::clamp(queried_bounds.max.value_or(own.max), own.min, own.max);
  return {std::clamp(std::max(at_least ? at_least->count : 0, queried_bounds.min.value_or(0)), own.min, max),
          max};
}

FaultSet Readings::own_faults() const {
  FaultSet found;
  for_each_reading([&](const Reading& reading) {
    if (reading.status == ReadingStatus::faulty) {
      found |= only(reading.verdict.error().kind);
    }
  });
  return found;
}

const Reading* Readings::find_check(std::string_view name) const {
  const auto found = std::ranges::find(checks, name, &Reading::name);
  return found == checks.end() ? nullptr : &*found;
}

const Reading* Readings::brake() const {
  const auto found = std::ranges::find_if(checks, [](const Reading& check) { return check.brakes; });
  return found == checks.end() ? nullptr : &*found;
}

std::optional<double> Readings::value_of(std::string_view name) const {
  const Reading* reading = find_check(name);
  return reading != nullptr && reading->verdict ? std::optional(*reading->verdict) : std::nullopt;
}

}  // namespace trimtab::rules
