#include "rules/forecast/day_clock.h"

#include <algorithm>

namespace trimtab::rules {
namespace {

constexpr int minutes_in_a_move = 5;
constexpr int least_evidence = 3 * minutes_in_an_hour;
/// The shares of the moves that are unexplained where earlier days fit, and where they do not.
constexpr double good_fit = 0.2;
constexpr double no_fit = 0.8;

std::optional<double> move_before(const LoadLog& log, Minute minute) {
  const auto from = log.at(minute - minutes_in_a_move);
  const auto to = log.at(minute);
  return from && to ? std::optional(*to - *from) : std::nullopt;
}

}  // namespace

Minute DayClock::same_time(Minute now, int days_ago) const {
  Minute then = now - (Minute{days_ago} * minutes_in_a_day);
  for (const Change& change : changes_) {
    then += then < change.at ? change.forward : 0;
  }
  return then;
}

void DayClock::observe(const LoadLog& log, Minute now) {
  const auto move = move_before(log, now);
  if (!move) {
    return;
  }
  moves_.add(*move * *move);
  for (std::size_t index = 0; index < shifts.size(); ++index) {
    // Only what two days agree on is a habit.
    const double first = move_before(log, same_time(now, 1) + shifts.at(index)).value_or(0);
    const double second = move_before(log, same_time(now, 2) + shifts.at(index)).value_or(0);
    const double left = *move - std::clamp(0.0, std::min(first, second), std::max(first, second));
    unexplained_.at(index).add(left * left);
  }
  observed_ = std::min(observed_ + 1, least_evidence);
  if (observed_ < least_evidence || unexplained_.front().value() <= no_fit * moves_.value()) {
    return;
  }
  for (std::size_t index = 1; index < shifts.size(); ++index) {
    if (unexplained_.at(index).value() < good_fit * moves_.value()) {
      changes_ = {Change{now - (minutes_in_a_day / 2), shifts.at(index)}, changes_.front()};
      ahead_ += shifts.at(index);
      moves_ = {};
      unexplained_ = {};
      observed_ = 0;
    }
  }
}

}  // namespace trimtab::rules
