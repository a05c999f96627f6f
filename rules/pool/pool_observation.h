#pragma once

#include <functional>
#include <span>
#include <vector>

#include "rules/observation/observer.h"
#include "rules/policy/rule.h"

namespace trimtab::rules {

struct PoolObservation {
  /// The pool's signals, guards and activity. Its counts come from its variants.
  Observation load;
  /// The series of its pods, if it has `saturation`; otherwise null.
  const Answer* pods;
  /// In their order.
  std::vector<Observation> variants;
};

using ObserveVariant = std::function<Observation(const TargetObserver& observer, const TargetId& variant)>;

/// `workloads` has an entry for each variant.
PoolObservation observe_pool(const Pool& pool, const Answers& answers,
                             std::span<const WorkloadCache> workloads, Moment now, CountSource source,
                             const ObserveVariant& observe = &TargetObserver::observe);

}  // namespace trimtab::rules
