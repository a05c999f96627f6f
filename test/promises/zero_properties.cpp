#include <algorithm>

#include <rapidcheck.h>

#include "test/promises/property.h"

namespace trimtab::promises {
namespace {

bool shows_work(const Frame& frame) {
  return frame.load > 0 && frame.exists && !is_bad_data(frame.trouble) && frame.desired() >= 0 &&
         !frame.decision->faulty();
}

bool zero_is_reached_only_after_idle_after_without_work(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.desired() > 0 || frame.shown == 0 || cycle.earlier.empty() ||
      cycle.earlier.back().desired() == 0) {
    return false;
  }
  const auto idle_cycles = static_cast<std::size_t>(frame.setting.idle_cycles);
  RC_ASSERT(!frame.decision->faulty() && !shows_work(frame));
  RC_ASSERT(cycle.history.size() >= idle_cycles);
  RC_ASSERT(std::ranges::none_of(cycle.history.last(idle_cycles), shows_work));
  return true;
}

bool work_wakes_a_workload_at_once(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.shown > 0 || frame.min > 0 || frame.load == 0 || !frame.exists || frame.paused ||
      is_bad_data(frame.trouble)) {
    return false;
  }
  RC_ASSERT(frame.desired() > 0);
  return true;
}

bool an_idle_workload_ends_at_zero(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.checkpoint != Checkpoint::settled || frame.min > 0 || frame.load > 0 ||
      recent_forecast(cycle) > 0) {
    return false;
  }
  RC_ASSERT(frame.desired() == 0 && frame.replicas == 0);
  return true;
}

}  // namespace

Properties zero_properties() {
  constexpr auto scope = Property::Scope::cycles_with_a_count;
  return {
      {"ZeroIsReachedOnlyAfterIdleAfterWithoutWork", scope, 6,
       zero_is_reached_only_after_idle_after_without_work},
      {"WorkWakesAWorkloadAtOnce", scope, 4, work_wakes_a_workload_at_once},
      {"AnIdleWorkloadEndsAtZero", scope, 2, an_idle_workload_ends_at_zero},
  };
}

}  // namespace trimtab::promises
