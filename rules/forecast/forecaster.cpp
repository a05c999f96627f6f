#include "rules/forecast/forecaster.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace trimtab::rules {
namespace {

/// Until it has met so many of its own errors, it takes them to be this share of the load, and then less.
constexpr int minutes_to_know_errors = 2 * minutes_in_an_hour;
constexpr double assumed_error = 0.08;
/// Without it, a load that has been constant would have no measure for its first surprise.
constexpr double least_noise = 0.01;
/// In times the noise. One surge is not to set the margin for a day.
constexpr double largest_error = 10;
constexpr float least_spread = 1e-6F;

}  // namespace

void Forecaster::learn(Minute now, double load, Reach reach) {
  if (log_.newest() >= now) {
    return;
  }
  log_.add(now, load);
  load = log_.at(now).value_or(0);
  clues_.observe(log_, now);
  std::erase_if(issued_, [&](const Issued& old) { return old.minute <= now - reach.horizon - reach.window; });
  if (const auto due = std::ranges::find(issued_, now - reach.horizon, &Issued::minute);
      due != issued_.end()) {
    review(*due, reach.horizon);
    review_margin(now, load, reach);
  }
  issue(now, load, reach.horizon);
}

void Forecaster::catch_up_with(const Forecaster& other, Reach reach) {
  const auto last = other.log_.newest();
  if (!last) {
    return;
  }
  for (Minute minute = std::max(*last - LoadLog::length, log_.newest().value_or(0)); minute <= *last;
       ++minute) {
    if (const auto load = other.log_.at(minute)) {
      learn(minute, *load, reach);
    }
  }
}

void Forecaster::review(const Issued& issued, int horizon) {
  const double peak = log_.peak(issued.minute + 1, horizon).value_or(0);
  const double noise = std::max(errors_.of_the_day(), least_noise);
  weights_.learn(issued.clues, peak - issued.load, issued.scale, noise);
  const double error = std::abs(peak - issued.expected);
  recent_error_.add(error);
  errors_.learn(std::min(error / issued.scale, largest_error * noise), clues_.time_of_day(issued.minute));
  reviewed_ = std::min(reviewed_ + 1, minutes_to_know_errors);
}

// The ready replicas are those of the highest forecast or load in a window.
void Forecaster::review_margin(Minute now, double load, Reach reach) {
  double needed = std::numeric_limits<double>::infinity();

  for (const Issued& issued : issued_) {
    if (issued.minute <= now - reach.horizon) {
      needed = std::min(
          needed, issued.load >= load ? 0 : (load - issued.expected) / std::max(issued.spread, least_spread));
    }
  }
  margins_.learn(needed);
}

void Forecaster::issue(Minute now, double load, int horizon) {
  const Clues clues = clues_.find(log_, now, horizon);
  const double scale = clues_.noise_scale();
  const double doubt = assumed_error * load * (minutes_to_know_errors - reviewed_) / minutes_to_know_errors;
  outlook_ = {now, load, std::max(load + weights_.combine(clues), 0.0),
              std::max(errors_.expected(clues_.time_of_day(now)) * scale, doubt)};
  issued_.push_back({now, clues, static_cast<float>(load), static_cast<float>(outlook_->expected),
                     static_cast<float>(outlook_->spread), static_cast<float>(scale)});
}

double Forecaster::margin(double risk) const {
  return outlook_ ? margins_.multiple_for(risk) * outlook_->spread : 0;
}

}  // namespace trimtab::rules
