#pragma once

#include <memory>
#include <optional>

#include "breaker/breaker.h"
#include "rules/target/decide.h"
#include "rules/target/decision.h"
#include "rules/target/history.h"
#include "rules/target/inputs.h"
#include "rules/target/screening.h"
#include "rules/write/write_planner.h"

namespace trimtab::rules {

/// The memory of one target. It outlives rules, which is how a reload loses nothing.
class Target {
 public:
  enum class Mode : std::uint8_t {
    live,
    /// A cycle of the past: what stood then is the count that was recorded, and no counter moves.
    refill,
  };

  /// Judges the readings, decides, and records the decision. A second call for the same moment, as
  /// after a reload, takes the first one's place and is not a further cycle to the breaker.
  void run_cycle(const TargetId& id, const Inputs& inputs, Mode mode, const Context& context = {});
  /// The two halves of that, between which a pool gives a variant its share.
  Decision read(const TargetId& id, const Inputs& inputs, Mode mode, const Context& context = {});
  void settle(Decision next);
  /// For one whose count another rule has decided so far.
  void keep_for_a_window(Instant now);
  /// Adds to a pool's decision.
  void allot(std::vector<Share> shares);
  /// Between cycles: decides again on the last cycle's signals, if the workload is not what it was.
  void notice(const WorkloadCache& watched, Instant now);
  /// Call after either, where the rule writes. Gives the count to write now, if there is one.
  std::optional<Replicas> plan_write(const WritePlanner::Surroundings& surroundings);
  void end_write(const WriteResult& result);
  /// Takes in the webhook's answer, or the lack of one, for the cycles to come.
  void advise(std::optional<Replicas> advice);

  /// Its last decision is of the past, and was never published.
  bool refilled() const { return mode_ == Mode::refill; }
  bool at_own_zero() const { return holds_.at_own_zero; }
  /// Null until the count has been read.
  const History* history() const { return history_ ? &*history_ : nullptr; }
  /// Null before the first cycle.
  const std::shared_ptr<const Decision>& decision() const { return decision_; }

 private:
  void forget_other_workload(const Decision& next);
  void observe(Decision& next, Mode mode);
  void conclude(Decision& next, History& history, Instant now);
  Author author_of(const Decision& next) const;
  void defer_to_leader(Instant now);
  void update_breaker(const Decision& next);
  void hold_after(Duration outage, const Decision& next);
  void prepare(const Screening::Cycle& cycle, History& history);
  void record(const Decision& next, const Outcome& outcome, History& history);

  /// Of the last cycle.
  Mode mode_ = Mode::live;
  Screening screening_;
  breaker::Breaker breaker_;
  /// Absent until the workload's count has been read.
  std::optional<History> history_;
  HoldTimers holds_;
  /// The last recommendation that no fault had a part in.
  Replicas whole_recommendation_ = 0;
  /// A count that an operator set between cycles. Its window runs from the next.
  std::optional<Replicas> raised_to_;
  /// Null unless it is written.
  std::unique_ptr<WritePlanner> writing_;
  std::shared_ptr<const Decision> decision_;
};

}  // namespace trimtab::rules
