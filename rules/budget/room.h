#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/replicas.h"
#include "core/target_id.h"
#include "rules/policy/budget.h"

namespace trimtab::rules {

/// What one decision asks of its budget, in replicas.
struct Claim {
  Replicas min = 0;
  /// The count that it would have had without a budget.
  Replicas wanted = 0;
  Replicas granted = 0;
  /// What it runs, or has been granted and so may run at any moment.
  Replicas held = 0;
  /// It rests on bad data.
  bool is_doubted = false;
  /// Set if it would not use more than this of what it is allotted, so that others may.
  std::optional<Replicas> content_with;
};

/// A member to which a budget has allotted much.
struct Holder {
  TargetId target;
  int priority;
  Accelerators allotted;
  bool is_at_its_minimum;
};

/// What a budget has for one member in one cycle.
struct BudgetRoom {
  std::string budget;
  Accelerators each = one_accelerator;
  int priority = 0;
  Accelerators limit = 0;
  /// The member's own: its share at the end of the last cycle, if it had one, what is kept for it, and its
  /// last count.
  std::optional<Replicas> allotted;
  Replicas reserved = 0;
  Replicas granted = 0;
  /// What the other members neither hold nor have been allotted, and what they do not hold.
  Accelerators unreserved = 0;
  Accelerators unheld = 0;
  /// The count of each member is known. Until then none grows.
  bool is_complete = false;
  /// Some member was allotted less than it wanted.
  bool is_contended = false;
  /// The first few, by priority and then by size.
  std::shared_ptr<const std::vector<Holder>> holders;

  Replicas held(Replicas current) const { return std::max(current, granted); }
  Replicas replicas_in(Accelerators amount) const {
    return static_cast<Replicas>(
        std::clamp<Accelerators>(amount / each, 0, std::numeric_limits<Replicas>::max()));
  }
  /// The most that is its due. It is never cut below `kept`.
  Replicas due(Replicas current, Replicas kept) const {
    return std::max({allotted.value_or(held(current)), replicas_in(unreserved), kept});
  }
  /// As much of that as the others have released.
  Replicas ceiling(Replicas current, Replicas kept) const {
    return std::min(due(current, kept), std::max(held(current), replicas_in(unheld)));
  }
};

}  // namespace trimtab::rules
