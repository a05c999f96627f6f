#pragma once

#include <optional>

#include "breaker/breaker.h"
#include "rules/target/decision.h"
#include "rules/target/history.h"

namespace trimtab::rules {

enum class Activity : std::uint8_t { unknown, idle, busy };

/// What a target remembers besides its counts.
struct HoldTimers {
  /// Nothing falls before this.
  Instant recovery_ends = Instant::min();
  /// The time in good, idle readings since there was last work.
  std::optional<Duration> idle_for;
  /// Since when a fall has been wanted during a rollout.
  std::optional<Instant> deferred_since;
  /// The webhook's last answer, while the breaker is open.
  std::optional<Replicas> advice;
  /// It is at a zero that was written for it, and so is not parked if its bounds rise.
  bool at_own_zero = false;
};

/// All that a decision depends on.
struct Situation {
  /// With its readings, their wants and its bounds.
  const Decision& facts;
  const History& history;
  const breaker::Breaker& breaker;
  const HoldTimers& holds;
};

struct Outcome {
  /// Absent if no signal has a value.
  std::optional<Replicas> recommended;
  Replicas desired = 0;
  Steps steps;
};

/// Whether there is work, from a decision's readings and their wants.
Activity activity_of(const Decision& facts);

/// Changes nothing: `Target` records the result.
Outcome decide(const Situation& situation);

}  // namespace trimtab::rules
