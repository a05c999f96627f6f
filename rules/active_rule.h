#pragma once

#include <algorithm>
#include <memory>
#include <variant>
#include <vector>

#include "rules/fleet/fleet_state.h"
#include "rules/pool/pool_step.h"
#include "rules/record/recorder.h"
#include "rules/target_table.h"

namespace trimtab::rules {

struct ActivePool {
  PoolState state;
  /// Null before its first cycle.
  Snapshot::Entry published;
};

/// A rule in the engine, with what that remembers of it.
struct ActiveRule {
  Rule rule;
  /// A pool's are in the order of its variants. A fleet's are in that of their names, and until its next
  /// cycle may include some that another rule has taken.
  std::vector<TargetHandle> members;
  /// For each of its parts.
  std::vector<WorkloadCache> workloads;
  /// It has not been decided since it was added or edited.
  bool edited = true;
  /// The same, or only while its watch was lost.
  bool needs_warm_start = true;
  /// In its last cycle, some target was held for want of its past.
  bool misses_past = false;
  /// Of the alternative that goes with the rule's kind. A named target has only its member's.
  std::variant<std::monostate, FleetState, std::unique_ptr<ActivePool>, Recorder> state;

  FleetState& fleet() { return std::get<FleetState>(state); }
  ActivePool& pool() const { return *std::get<std::unique_ptr<ActivePool>>(state); }
  bool watch_is_lost() const {
    return std::ranges::any_of(workloads, [](const WorkloadCache& cache) { return cache.lost.has_value(); });
  }
};

}  // namespace trimtab::rules
