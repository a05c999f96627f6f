#include <algorithm>

#include <rapidcheck.h>

#include "test/promises/property.h"
#include "test/support/scenario.h"

namespace trimtab::promises {
namespace {

bool a_forecast_only_raises(const Cycle& cycle) {
  const rules::Decision& decision = *cycle.frame.decision;
  const rules::Step& first = decision.steps.front();
  if (first.reason != rules::Reason::forecast && first.reason != rules::Reason::forecast_loading) {
    return false;
  }
  for (const rules::SignalReading& reading : decision.signals) {
    if (reading.want && reading.value != 0.0) {
      RC_ASSERT(reading.want->replicas < first.replicas);
    }
  }
  return first.reason == rules::Reason::forecast;
}

bool a_forecast_learns_nothing_from_bad_data(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (cycle.earlier.empty() || !frame.decision->faulty() || frame.decision->was_skipped()) {
    return false;
  }
  RC_ASSERT(frame.decision->forecast->known == cycle.earlier.back().decision->forecast->known);
  return true;
}

}  // namespace

Replicas recent_forecast(const Cycle& cycle) {
  Replicas most = 0;
  const auto note = [&](const Frame& frame) {
    if (frame.decision) {
      const rules::Decision& own =
          frame.decision->pool() != nullptr ? *frame.decision->pool() : *frame.decision;
      most = !own.steps.empty() && own.steps.front().reason == rules::Reason::forecast
                 ? std::max(most, own.steps.front().replicas)
                 : most;
    }
  };
  note(cycle.frame);
  std::ranges::for_each(cycle.history.last(std::min<std::size_t>(test::window_cycles, cycle.history.size())),
                        note);
  return most;
}

Properties forecast_properties() {
  constexpr auto scope = Property::Scope::cycles_with_a_count;
  return {{"AForecastOnlyRaises", scope, 30, a_forecast_only_raises},
          {"AForecastLearnsNothingFromBadData", scope, 25, a_forecast_learns_nothing_from_bad_data}};
}

}  // namespace trimtab::promises
