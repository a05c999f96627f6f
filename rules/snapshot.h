#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "rules/decision.h"

namespace trimtab::rules {

/// The latest decision of every target. It never changes, so any thread may read it.
struct Snapshot {
  using Entry = std::shared_ptr<const Decision>;

  /// Sorted by namespace, then name.
  std::vector<Entry> decisions;

  const Decision* find(const TargetId& target) const;
  std::span<const Entry> in_namespace(std::string_view name_space) const;
};

}  // namespace trimtab::rules
