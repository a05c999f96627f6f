#pragma once

#include <map>
#include <vector>

#include "rules/pool/pool_step.h"

namespace trimtab::rules {

/// Gives a rule's new targets the state that they would have if they had been running, by taking them through
/// the cycles of the recent past. The engine takes that over only once it is complete.
class WarmStart {
 public:
  /// `workloads` has an entry for each of the rule's parts. A pool's targets are its variants.
  WarmStart(Rule rule, std::vector<WorkloadCache> workloads, const std::vector<TargetId>& targets);

  const Rule& rule() const { return rule_; }
  /// How many cycles before the present one it wants.
  int cycles() const;
  /// Oldest first.
  void run_cycle(const Answers& answers, Moment time);

  std::map<TargetId, TargetState>& targets() { return targets_; }
  PoolState& pool() { return pool_; }

 private:
  void run_pool_cycle(const Pool& pool, const Answers& answers, Moment time);

  Rule rule_;
  std::vector<WorkloadCache> workloads_;
  std::map<TargetId, TargetState> targets_;
  PoolState pool_;
};

}  // namespace trimtab::rules
