#pragma once

#include <optional>

#include "rules/target/state.h"

namespace trimtab::rules {

/// The stages that shape a recommendation into the desired count. Each takes the count so far, and changes
/// nothing.
class Stages {
 public:
  /// The workload has to have a history.
  Stages(const Readings& readings, const WorkloadState& workload)
      : readings_(readings),
        policy_(*readings.policy),
        history_(*workload.history),
        holds_(workload.holds),
        last_desired_(history_.last_desired()),
        now_(readings.time.steady) {}

  Step pause() const;
  Step pin() const;
  /// A variant's windows hold only what was set by hand, and so need not fill first.
  Step window(Replicas count, bool has_to_fill) const;
  Step rate_limit(Replicas count) const;
  /// `recommended` is whether some signal is behind the count.
  Step breaker(Replicas count, bool recommended) const;
  Step brake(Replicas count) const;
  Step rollout(Replicas count) const;
  Step zero(Replicas count) const;
  Step bounds(Replicas count, bool can_be_parked) const;
  Step freeze(Replicas count) const;

  /// It was scaled to zero by someone else, and is left there.
  bool is_parked() const {
    return history_.current() == 0 && !readings_.allows_zero() && !holds_.at_own_zero && !readings_.pin;
  }

 private:
  WallTime wall(Instant time) const { return readings_.time.wall_time_of(time); }
  Step scale_up_window(Replicas count) const;
  Step scale_down_window(Replicas count, bool has_to_fill) const;
  /// None where the action comes down to holding.
  std::optional<Step> breaker_action(Replicas count, bool recommended) const;

  const Readings& readings_;
  const ScalingPolicy& policy_;
  const History& history_;
  const HoldTimers& holds_;
  Replicas last_desired_;
  Instant now_;
};

}  // namespace trimtab::rules
