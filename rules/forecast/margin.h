#pragma once

#include <array>

#include "rules/forecast/load_log.h"
#include "rules/forecast/running_mean.h"

namespace trimtab::rules {

/// How large the forecast's errors are, as a root mean square.
class ErrorSize {
 public:
  void learn(double error, std::size_t time_of_day);
  /// A blend of the recent errors, the day's, and those at this time on earlier days.
  double expected(std::size_t time_of_day) const;
  double of_the_day() const;

 private:
  RunningMean<30> recent_;
  RunningMean<minutes_in_a_day> daily_;
  /// 0 where there has been none.
  std::array<float, minutes_in_a_day> by_time_{};
};

/// How many times its expected error the margin has had to be.
class MarginRecord {
 public:
  MarginRecord();

  void learn(double needed);
  /// The multiple that has been too little for that share of the time.
  double multiple_for(double risk) const;

 private:
  static constexpr int bins_in_one = 8;
  static constexpr int highest = 5;

  /// The share of the time in which more was needed than each bin's lower edge.
  std::array<float, (highest * bins_in_one) + 1> beyond_{};
  /// It begins as if it had half a day of normally distributed errors.
  int minutes_ = minutes_in_a_day / 2;
};

}  // namespace trimtab::rules
