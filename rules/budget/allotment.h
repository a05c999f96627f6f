#pragma once

#include <span>
#include <vector>

#include "core/replicas.h"
#include "rules/policy/budget.h"

namespace trimtab::rules {

struct Bid {
  Accelerators each;
  int priority;
  Replicas min;
  Replicas wanted;
  Replicas held;
};

/// The replicas that are due to each: minimums first, even beyond the limit, then higher priorities, and
/// among equals the same share of what each wants. A replica that is held stays where it is unless another's
/// claim to it is better by half a replica.
std::vector<Replicas> allot(Accelerators limit, std::span<const Bid> bids);

}  // namespace trimtab::rules
