#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "rules/record/recording.h"
#include "rules/target/decision.h"

namespace trimtab::rules {

/// The latest of every target and record. It never changes, so any thread may read it.
struct Snapshot {
  using Entry = std::shared_ptr<const Decision>;

  /// Both are sorted by namespace, then name. A pool's variants are among the first.
  std::vector<Entry> decisions;
  std::vector<Entry> pools;
  std::vector<std::shared_ptr<const Recording>> recordings;

  const Decision* find(const TargetId& target) const;
  const Decision* find_pool(const TargetId& pool) const;
  /// A target, or else a pool.
  const Decision* find_any(const TargetId& id) const;
  std::span<const Entry> in_namespace(std::string_view name_space) const;
};

}  // namespace trimtab::rules
