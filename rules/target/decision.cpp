#include "rules/target/decision.h"

#include <algorithm>

namespace trimtab::rules {

Action Decision::action() const {
  if (!counts || counts->desired == counts->current) {
    return Action::no_change;
  }
  return counts->desired > counts->current ? Action::up : Action::down;
}

Reason Decision::reason() const {
  const Step* step = deciding_step();
  return step != nullptr && step->reason ? *step->reason : Reason::current_unknown;
}

const Step* Decision::deciding_step() const {
  const Step* last = nullptr;
  for (const Step& step : steps) {
    last = step.reason ? &step : last;
  }
  return last;
}

bool Decision::deferred() const {
  return std::ranges::any_of(steps, [](const Step& step) { return step.reason == Reason::rollout; });
}

bool Decision::allows_zero() const {
  const BoundsOverride annotated = annotated_bounds();
  return annotated.min == 0 || annotated.max == 0 || rule->allows_zero();
}

Bounds Decision::bounds_in_force(const BoundsOverride& scheduled) const {
  const Bounds own = rule->limits.in_force(annotated_bounds(), scheduled, state);
  return {std::clamp(at_least ? at_least->count : 0, own.min, own.max), own.max};
}

std::span<const std::string> Decision::annotation_problems() const {
  return annotations ? annotations->problems : std::span<const std::string>();
}

double Decision::goal_of(const Signal& signal) const {
  const bool annotated = annotations && annotations->per_replica.contains(signal.name);
  return annotated ? annotations->per_replica.at(signal.name) : signal.goal;
}

FaultSet Decision::faults() const {
  FaultSet found = pool ? pool->faults() : FaultSet();
  for_each_reading([&](const Reading& reading) {
    if (reading.use == ReadingStatus::faulty) {
      found |= only(reading.verdict.error().kind);
    }
  });
  return found;
}

const Reading* Decision::find_check(std::string_view name) const {
  const auto found = std::ranges::find(checks, name, &Reading::name);
  return found == checks.end() ? nullptr : &*found;
}

std::optional<double> Decision::value_of(std::string_view name) const {
  const Reading* reading = find_check(name);
  return reading != nullptr && reading->verdict ? std::optional(*reading->verdict) : std::nullopt;
}

bool new_write_trouble(const Decision* before, const Decision& after) {
  if (!after.write || !after.write->in_trouble()) {
    return false;
  }
  return before == nullptr || !before->write || before->write->state != after.write->state ||
         before->write->detail != after.write->detail;
}

bool new_annotation_problems(const Decision* before, const Decision& after) {
  return !after.annotation_problems().empty() &&
         (before == nullptr ||
          !std::ranges::equal(before->annotation_problems(), after.annotation_problems()));
}

}  // namespace trimtab::rules
