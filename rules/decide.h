#pragma once

#include <optional>
#include <span>
#include <vector>

#include "breaker/breaker.h"
#include "rules/decision.h"
#include "rules/history.h"

namespace trimtab::rules {

/// All that a decision depends on.
struct Situation {
  const Rule& rule;
  const History& history;
  const breaker::Breaker& breaker;
  std::span<const SignalReading> signals;
  Bounds bounds;
  /// Nothing falls before this.
  Instant recovery_ends;
  Moment now;
};

struct Outcome {
  /// Absent if no signal is believed.
  std::optional<Replicas> recommended;
  Replicas desired = 0;
  std::vector<Step> steps;
};

/// The count that a signal's value asks for, tolerance included.
Replicas wanted_by(const Signal& signal, double value, const Rule& rule, Replicas standing);

/// Changes nothing: `History::record` takes in the result.
Outcome decide(const Situation& situation);

}  // namespace trimtab::rules
