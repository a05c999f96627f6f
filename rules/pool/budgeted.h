#pragma once

#include <span>
#include <vector>

#include "rules/budget/room.h"
#include "rules/pool/allocation.h"

namespace trimtab::rules {

/// What a variant's budget has for it.
struct VariantRoom {
  /// Null if it has no budget, or is paused or parked.
  const BudgetRoom* room;
  /// It is not cut below this.
  Replicas kept;
};

/// As `allocate`, but what a budget withholds from one variant goes to the others.
std::vector<Share> allocate_within(Demand demand, std::vector<Supply> supplies,
                                   std::span<const VariantRoom> rooms);

}  // namespace trimtab::rules
