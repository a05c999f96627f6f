#pragma once

#include <array>
#include <limits>

#include "rules/forecast/load_log.h"
#include "rules/forecast/running_mean.h"

namespace trimtab::rules {

/// The time of day by which a load goes. No zone is known, so daylight saving shows only in the load: its
/// bursts come an hour from where they were.
class DayClock {
 public:
  /// With a log that has that minute.
  void observe(const LoadLog& log, Minute now);

  Minute same_time(Minute now, int days_ago) const;
  std::size_t time_of_day(Minute now) const { return place_in(minutes_in_a_day, now + ahead_); }

 private:
  struct Change {
    Minute at = std::numeric_limits<Minute>::min();
    /// By how many minutes the clocks went forward.
    int forward = 0;
  };
  using Error = RunningMean<3 * minutes_in_an_hour>;

  static constexpr std::array<int, 3> shifts{0, minutes_in_an_hour, -minutes_in_an_hour};

  /// The second can undo a first that was a coincidence.
  std::array<Change, 2> changes_;
  int ahead_ = 0;
  /// The load's squared moves, and what is left of them after those of earlier days at each of `shifts`.
  Error moves_;
  std::array<Error, shifts.size()> unexplained_;
  int observed_ = 0;
};

}  // namespace trimtab::rules
