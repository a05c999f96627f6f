#include "rules/forecast/clues.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/memory/small_vector.h"

namespace trimtab::rules {
namespace {

constexpr int hours_compared = 12;
/// Shares of the day's mean load. They keep a quiet hour from passing for a calm one, or for a holiday.
constexpr double least_level_for_noise = 0.05;
constexpr double slack_in_levels = 0.3;
constexpr double tiny_load = 0.01;
constexpr double most_growth_of_level = 2;

using OfDays = SmallVector<double, days_in_a_week>;

/// Of two in the middle the lower, so that one day in two is no habit.
double middle(OfDays values) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[(values.size() - 1) / 2];
}

/// What one day alone shows counts for no more than `usual`.
double most_believed(OfDays values, double usual) {
  std::ranges::sort(values, std::greater());
  return values.size() > 1 ? std::max(values[1], usual) : usual;
}

double hourly_rise(const LoadLog& log, Minute now, int horizon) {
  double sum = 0;
  for (Minute then = now - minutes_in_an_hour; then >= now - (Minute{hours_compared} * minutes_in_an_hour);
       then -= minutes_in_an_hour) {
    const auto load = log.at(then);
    const auto peak = log.peak(then + 1, horizon);
    sum += load && peak ? *peak - *load : 0;
  }
  return sum / hours_compared;
}

}  // namespace

void ClueFinder::observe(const LoadLog& log, Minute now) {
  const double load = log.at(now).value_or(0);
  clock_.observe(log, now);
  quick_.add(load);
  recent_.add(load);
  level_.add(load);
  daily_.add(load);
  int days_ago = 0;
  for (Level& level : earlier_levels_) {
    level.add(log.at(clock_.same_time(now, ++days_ago)).value_or(load));
  }
}

double ClueFinder::noise_scale() const {
  return std::sqrt(std::max({recent_.value(), least_level_for_noise * daily_.value(), tiny_load}));
}

Clues ClueFinder::find(const LoadLog& log, Minute now, int horizon) const {
  const double load = log.at(now).value_or(0);
  OfDays peaks;
  OfDays rises;
  double yesterday = 0;
  double last_week = 0;
  int days_ago = 0;
  for (const Level& level : earlier_levels_) {
    const Minute then = clock_.same_time(now, ++days_ago);
    const auto before = log.at(then);
    const auto peak = log.peak(then + 1, horizon);
    if (!before || !peak) {
      continue;
    }
    // A holiday, or a lasting change, shows in the last hour.
    const double slack = (slack_in_levels * daily_.value()) + tiny_load;
    const double scale = std::min((level_.value() + slack) / (level.value() + slack), most_growth_of_level);
    peaks.push_back((*peak * scale) - load);
    rises.push_back((*peak - *before) * scale);
    yesterday = days_ago == 1 ? peaks.back() : yesterday;
    last_week = days_ago == days_in_a_week ? rises.back() : last_week;
  }
  const double last_hour = log.peak(now - minutes_in_an_hour + 1, minutes_in_an_hour).value_or(load);
  const double most_peak = most_believed(peaks, daily_.value());
  const double most_rise = most_believed(rises, daily_.value());
  const std::array all{quick_.value() - load,
                       level_.value() - load,
                       last_hour - load,
                       std::min(middle(peaks), most_peak),
                       std::min(yesterday, most_peak),
                       std::min(last_week, most_rise),
                       std::min(middle(rises), most_rise),
                       hourly_rise(log, now, horizon)};
  Clues clues;
  std::ranges::transform(all, clues.begin(), [](double clue) { return static_cast<float>(clue); });
  return clues;
}

}  // namespace trimtab::rules
