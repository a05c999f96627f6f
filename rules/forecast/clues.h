#pragma once

#include <array>

#include "rules/forecast/day_clock.h"
#include "rules/forecast/load_log.h"
#include "rules/forecast/running_mean.h"

namespace trimtab::rules {

/// Guesses at how far the coming peak is above the present load. One that has no data is 0.
using Clues = std::array<float, 8>;

/// Finds the clues in the recent load, and in what followed this time on earlier days.
class ClueFinder {
 public:
  /// For each minute that has a load, in order, with a log that has it.
  void observe(const LoadLog& log, Minute now);
  /// For the peak of the `horizon` minutes after the last that it has observed.
  Clues find(const LoadLog& log, Minute now, int horizon) const;

  /// Errors are taken to be in proportion to this, as they are where requests come at random.
  double noise_scale() const;
  std::size_t time_of_day(Minute now) const { return clock_.time_of_day(now); }

 private:
  using Level = RunningMean<64>;

  DayClock clock_;
  RunningMean<4> quick_;
  RunningMean<16> recent_;
  Level level_;
  RunningMean<minutes_in_a_day> daily_;
  /// At this time on each of the last days.
  std::array<Level, days_in_a_week> earlier_levels_;
};

}  // namespace trimtab::rules
