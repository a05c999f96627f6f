#pragma once

#include <memory>
#include <optional>

#include "breaker/breaker.h"
#include "rules/forecast/forecast_memory.h"
#include "rules/signal/signals.h"
#include "rules/target/decision.h"
#include "rules/target/history.h"
#include "rules/target/refill.h"
#include "rules/write/write_planner.h"

namespace trimtab::rules {

/// What holds a count where it is, other than the windows.
struct HoldTimers {
  /// There is no scale-down before this.
  Instant recovery_ends = Instant::min();
  Refill refill;
  /// The time in good, idle readings since there was last work.
  std::optional<Duration> idle_for;
  /// Since when a scale-down has been wanted during a rollout.
  std::optional<Instant> deferred_since;
  /// The webhook's last answer, while the breaker is open.
  std::optional<Replicas> advice;
  /// It is at a zero that was written for it, and so is not parked if its bounds rise.
  bool at_own_zero = false;
};

/// All that is remembered about the workload behind a target, which a reload can exchange for another.
struct WorkloadState {
  /// Absent until the count has been read.
  std::optional<History> history;
  /// Of the last step.
  std::optional<Counts> counts;
  /// What that asked of its budget, if it has one.
  std::optional<Claim> claim;
  /// The last recommendation that no fault had a part in.
  Replicas sound_recommendation = 0;
  /// A manual scale-up between cycles. Its window runs from the next.
  std::optional<Replicas> raised_to;
  HoldTimers holds;
  /// When it was last at zero, or waiting for its first ready replica.
  std::optional<Instant> last_without_pods;
  /// Null unless it is written.
  std::unique_ptr<WritePlanner> writer;
  /// Null unless it is a shadow.
  std::shared_ptr<const ShadowTally> shadow;
  /// Its history is of a shadow's decisions, which the workload has not followed.
  bool has_shadow_history = false;
};

/// All that one step of a target or pool leaves for the next. It outlives policies, which is how a reload
/// loses nothing.
struct TargetState {
  /// Null before the first cycle. A watch event is decided on these, and the next cycle's carry on their
  /// counters.
  std::shared_ptr<const Readings> readings;
  /// They were faulty, or its pool's were.
  bool faulty = false;
  /// They are of a warm start.
  bool warming = false;
  /// Its past has been read, whatever there was of it.
  bool knows_past = false;
  ChangeCounts changes_seen;
  breaker::Breaker breaker;
  /// Null unless it is a variant.
  std::shared_ptr<const VariantShare> share;
  WorkloadState workload;
  std::vector<GuardMemory> guards;
  SignalMemories signals;
  /// Null unless its policy has one.
  std::unique_ptr<ForecastMemory> forecast;

  bool wants_load_history() const { return forecast && forecast->wants_history(readings->time.steady); }

  /// Takes in the webhook's answer, or the lack of one, for the cycles to come.
  void set_webhook_advice(std::optional<Replicas> advice) {
    workload.holds.advice = breaker.tripped() ? advice : std::nullopt;
  }
};

}  // namespace trimtab::rules
