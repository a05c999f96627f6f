#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "rules/decision.h"
#include "rules/record.h"

namespace trimtab::rules {

/// The latest of every target and record. It never changes, so any thread may read it.
struct Snapshot {
  using Entry = std::shared_ptr<const Decision>;

  /// Sorted by namespace, then name.
  std::vector<Entry> decisions;
  std::vector<std::shared_ptr<const Recording>> recordings;

  const Decision* find(const TargetId& target) const;
  std::span<const Entry> in_namespace(std::string_view name_space) const;
};

}  // namespace trimtab::rules
