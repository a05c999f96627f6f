#include "rules/forecast/forecast_want.h"

#include <algorithm>

#include "rules/target/recommendation.h"

namespace trimtab::rules {
namespace {

/// A load that just fills its replicas gets no further one for the last digits of its noise.
constexpr double least_raise = 1.01;
/// A margin alone does not wake a workload, or keep one from zero.
constexpr double least_load_to_wake = 0.5;

Replicas count_for(const ForecastFigures& figures, bool is_idle, const ScalingPolicy& policy, Replicas last) {
  const double peak = figures.expected + figures.margin;
  if (peak <= figures.load * least_raise || (is_idle && figures.expected < least_load_to_wake)) {
    return 0;
  }
  const double count = peak * policy.unit();
  const bool is_within_tolerance =
      count >= last * (1 - policy.scale_down.tolerance) && count <= last * (1 + policy.scale_up.tolerance);
  return is_within_tolerance ? last : round_up(count);
}

}  // namespace

Want raised_by_forecast(Want of_signals, const Readings& readings, Replicas last_desired) {
  const ForecastReading* forecast = readings.forecast.get();
  if (forecast == nullptr || !readings.policy->forecast->apply) {
    return of_signals;
  }
  Want want{last_desired, Reason::forecast_loading};
  if (forecast->history != HistoryState::loading) {
    if (!forecast->figures || forecast->is_stale) {
      return of_signals;
    }
    want = {count_for(*forecast->figures, of_signals.replicas == 0, *readings.policy, last_desired),
            Reason::forecast};
  }
  if (readings.breaker != breaker::State::closed || readings.own_faults().any()) {
    want.replicas = std::min(want.replicas, last_desired);
  }
  return want.replicas > of_signals.replicas ? want : of_signals;
}

}  // namespace trimtab::rules
