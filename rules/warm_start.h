#pragma once

#include <map>
#include <vector>

#include "rules/pool/pool_step.h"

namespace trimtab::rules {

/// One that goes on beside the cycles has a second state for each of its targets, so it takes no more than
/// these.
inline constexpr std::size_t most_targets_of_a_late_warm_start = 10'000;

/// Gives a rule's new targets the state that they would have if they had been running, by taking them through
/// the cycles of the recent past. The engine takes that over only once it is complete.
class WarmStart {
 public:
  /// `workloads` has an entry for each of the rule's parts. A pool's targets are its variants.
  WarmStart(Rule rule, std::vector<WorkloadCache> workloads, const std::vector<TargetId>& targets,
            Moment present);

  const Rule& rule() const { return rule_; }
  Moment present() const { return present_; }
  /// How many cycles before the present one it wants.
  int cycles() const;
  /// Oldest first.
  void run_cycle(const Answers& answers, Moment time);
  /// After the last cycle: forgets each past that may be another workload's.
  void conclude();

  std::map<TargetId, TargetState>& targets() { return targets_; }
  PoolState& pool() { return pool_; }

  /// Each is for one that has been decided without its past meanwhile, and gives it what it could not know.
  void add_past_to(TargetState& running, const TargetId& target) const;
  void add_past_to(PoolState& running);

 private:
  void run_pool_cycle(const Pool& pool, const Answers& answers, Moment time);
  /// Whether the store has the target's count in this cycle.
  bool note_count(const TargetPolicy& policy, const Answers& answers, const TargetId& target);
  void pass_over(TargetState& state, Moment time) const;
  bool is_anothers(std::size_t part, const TargetId& target) const;
  bool reaches_present(const TargetState& past) const;
  void add_past(TargetState& running, const TargetState& past) const;

  Rule rule_;
  Moment present_;
  Duration longest_range_{};
  std::vector<WorkloadCache> workloads_;
  std::map<TargetId, TargetState> targets_;
  /// Of watched workloads, from Trimtab's own gauge.
  std::map<TargetId, double> last_recorded_;
  PoolState pool_;
};

}  // namespace trimtab::rules
