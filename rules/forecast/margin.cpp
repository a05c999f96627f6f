#include "rules/forecast/margin.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace trimtab::rules {
namespace {

constexpr double weight_of_latest_day = 0.3;
constexpr int minutes_around = 5;
constexpr double share_of_recent = 0.3;
constexpr double share_of_daily = 0.3;
constexpr double share_of_time = 1 - share_of_recent - share_of_daily;

/// Of the errors that a record begins with.
constexpr double assumed_deviation = 0.8;

}  // namespace

void ErrorSize::learn(double error, std::size_t time_of_day) {
  const double square = error * error;
  recent_.add(square);
  daily_.add(square);
  float& known = by_time_.at(time_of_day);
  const double blend =
      known > 0 ? known + (weight_of_latest_day * (square - known)) : (square + daily_.value()) / 2;
  known = std::max(static_cast<float>(blend), std::numeric_limits<float>::min());
}

double ErrorSize::expected(std::size_t time_of_day) const {
  double sum = 0;

  for (int offset = -minutes_around; offset <= minutes_around; ++offset) {
    const float known = by_time_.at(place_in(minutes_in_a_day, static_cast<Minute>(time_of_day) + offset));
    sum += known > 0 ? known : daily_.value();
  }
  return std::sqrt((share_of_recent * recent_.value()) + (share_of_daily * daily_.value()) +
                   (share_of_time * sum / ((2 * minutes_around) + 1)));
}

double ErrorSize::of_the_day() const {
  return std::sqrt(daily_.value());
}

MarginRecord::MarginRecord() {
  for (std::size_t bin = 0; bin < beyond_.size(); ++bin) {
    beyond_.at(bin) = static_cast<float>(
        std::erfc(static_cast<double>(bin) / bins_in_one / assumed_deviation / std::numbers::sqrt2) / 2);
  }
}

void MarginRecord::learn(double needed) {
  minutes_ = std::min(minutes_ + 1, days_in_a_week * minutes_in_a_day);
  const float weight = 1 / static_cast<float>(minutes_);
  double edge = 0;
  for (float& share : beyond_) {
    share += weight * ((needed > edge ? 1.0F : 0.0F) - share);
    edge += 1.0 / bins_in_one;
  }
}

double MarginRecord::multiple_for(double risk) const {
  const auto* const enough = std::ranges::find_if(beyond_, [&](float share) { return share <= risk; });
  if (enough == beyond_.begin() || enough == beyond_.end()) {
    return enough == beyond_.end() ? highest : 0;
  }
  const double before = *std::prev(enough);
  return (static_cast<double>(enough - beyond_.begin()) - ((risk - *enough) / (before - *enough))) /
         bins_in_one;
}

}  // namespace trimtab::rules
