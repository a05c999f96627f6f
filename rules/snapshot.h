#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rules/record/recording.h"
#include "rules/target/decision.h"

namespace trimtab::rules {

/// A fleet that has never been able to tell which targets it has.
struct UnknownFleet {
  std::string origin;
  /// That its targets can be in; empty if any.
  std::vector<std::string> namespaces;
  Fault fault;
};

/// The latest of every target and record. It never changes while anyone holds it, so any thread may read it.
struct Snapshot {
  using Entry = std::shared_ptr<const Decision>;

  /// Both are sorted by namespace, then name. A pool's variants are among the first.
  std::vector<Entry> decisions;
  std::vector<Entry> pools;
  std::vector<std::shared_ptr<const Recording>> recordings;
  std::vector<UnknownFleet> unknown_fleets;

  /// One that may have a target in the namespace; null if there is none.
  const UnknownFleet* unknown_fleet_in(std::string_view name_space) const;
  const Decision* find(const TargetId& target) const;
  const Decision* find_pool(const TargetId& pool) const;
  /// A target, or else a pool.
  const Decision* find_any(const TargetId& id) const;
  std::span<const Entry> in_namespace(std::string_view name_space) const;

  /// Takes newer decisions for those of the targets that it has. It is quickest if they are in order.
  void renew(std::span<const Entry> newer);
};

}  // namespace trimtab::rules
