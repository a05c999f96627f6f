#pragma once

#include <cmath>

#include "core/time.h"

namespace trimtab::rules {

/// What an LLM pool measures time in. Nothing that it waits for or remembers is a fixed number of minutes.
struct Pace {
  Instant now;
  /// Since the last cycle that was learned from.
  Duration elapsed;
  /// The time in which every pod has a new sample, and at least four cycles.
  Duration round;
  Duration startup;
};

/// A mean in which the past fades.
class FadingMean {
 public:
  void add(double value, Duration elapsed, Duration memory) {
    const double kept = std::exp(-to_seconds(elapsed) / to_seconds(memory));
    sum_ = (sum_ * kept) + (value * (1 - kept));
    weight_ = (weight_ * kept) + (1 - kept);
  }
  double value() const { return weight_ > 0 ? sum_ / weight_ : 0; }

 private:
  double sum_ = 0;
  double weight_ = 0;
};

}  // namespace trimtab::rules
