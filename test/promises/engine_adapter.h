#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "test/support/scenario.h"

// All that the stories ask of the engine beyond `test::Scenario`, and all that they know of rules and pools.
namespace trimtab::promises {

/// By the name of their target.
using Workloads = std::map<std::string, std::shared_ptr<const rules::WorkloadFacts>>;

/// Tells every rule that watches of its workloads. While the watch is lost, they are the last that were
/// known.
rules::Report replace_workloads(test::Scenario& scenario, const Workloads& workloads, bool watch_is_lost);
/// `facts` is null for one that was deleted.
rules::Report update_workload(test::Scenario& scenario, const std::string& target,
                              const std::shared_ptr<const rules::WorkloadFacts>& facts);
rules::Report set_leadership(test::Scenario& scenario, rules::Leadership::Role role);
rules::Report end_write(test::Scenario& scenario, const rules::WriteOrder& order,
                        rules::WriteResult::Outcome outcome);

/// Null if there is none.
rules::Snapshot::Entry decision_of(const rules::Snapshot& snapshot, const std::string& target);
std::string gauges_of(const rules::Snapshot::Entry& decision);

/// What a pool has decided, in units of capacity.
struct PoolDecision {
  Instant time;
  /// Both are -1 until a variant's count has been read.
  double desired = -1;
  double recommended = -1;
  bool faulty = false;
  rules::Reason reason = rules::Reason::current_unknown;
  std::shared_ptr<const rules::Snapshot> snapshot;

  std::string sentence() const;
  std::string gauges() const;
};

/// Of the first pool, if there is one.
std::optional<PoolDecision> pool_decision_of(const std::shared_ptr<const rules::Snapshot>& snapshot);

}  // namespace trimtab::promises
