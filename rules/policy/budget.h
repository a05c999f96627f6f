#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/memory/boxed.h"
#include "rules/policy/query.h"

namespace trimtab::rules {

/// In thousandths, since a replica may take a slice of one.
using Accelerators = std::int64_t;
inline constexpr Accelerators one_accelerator = 1000;

inline double in_accelerators(Accelerators amount) {
  return static_cast<double>(amount) / one_accelerator;
}

/// Accelerators that several targets and variants share.
struct Budget {
  std::string name;
  Accelerators max = 0;
  /// A further limit, inside `max`.
  Boxed<Query> max_from;

  bool operator==(const Budget&) const = default;
};

/// What a target or a variant has to do with its budget.
struct BudgetUse {
  Budget budget;
  /// What one replica takes.
  Accelerators each = one_accelerator;
  int priority = 0;

  bool operator==(const BudgetUse&) const = default;
};

}  // namespace trimtab::rules
