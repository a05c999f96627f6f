#pragma once

#include <optional>

#include "core/time.h"
#include "rules/signal/interpretation.h"

namespace trimtab::rules {

/// Follows whether more replicas make a level better, for `max_growth`.
class GrowthWatch {
 public:
  struct Situation {
    double level;
    /// The level is above its setpoint, beyond the tolerance.
    bool is_high;
    /// The fewest replicas that were ready while it was measured.
    Replicas measured_on;
    double max_growth;
    Instant now;
    /// How far back the level reaches.
    Duration span;
  };

  /// None while the level is not high.
  std::optional<GrowthLimit> limit(const Situation& situation);

 private:
  /// One try at making a high level better.
  struct Attempt {
    Replicas from;
    /// The highest level before the new replicas could show.
    double worst;
    std::optional<Instant> better_since;
  };

  std::optional<Attempt> attempt_;
};

}  // namespace trimtab::rules
