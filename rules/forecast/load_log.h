#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace trimtab::rules {

/// Since the Unix epoch.
using Minute = std::int64_t;

inline constexpr int minutes_in_an_hour = 60;
inline constexpr int minutes_in_a_day = 24 * minutes_in_an_hour;
inline constexpr int days_in_a_week = 7;

/// One load a minute for a little over a week, to three digits.
class LoadLog {
 public:
  /// The hours are for a change of the clocks.
  static constexpr int length = (days_in_a_week * minutes_in_a_day) + (2 * minutes_in_an_hour);

  /// Each has to be later than the last.
  void add(Minute minute, double load);
  std::optional<double> at(Minute minute) const { return peak(minute, 1); }
  /// The highest that is known among so many minutes.
  std::optional<double> peak(Minute first, int minutes) const;

  std::optional<Minute> newest() const { return newest_; }
  /// How many of its minutes have a load.
  int known() const { return known_; }

 private:
  /// They are in the order of the loads, and 0 is none.
  std::array<std::uint16_t, length> codes_{};
  std::optional<Minute> newest_;
  int known_ = 0;
};

/// Where that minute is in a cycle of so many.
inline std::size_t place_in(int minutes, Minute minute) {
  return static_cast<std::size_t>(((minute % minutes) + minutes) % minutes);
}

}  // namespace trimtab::rules
