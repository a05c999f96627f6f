#include <algorithm>
#include <ranges>

#include <rapidcheck.h>

#include "test/promises/property.h"

namespace trimtab::promises {
namespace {

bool a_write_is_of_the_desired_count_and_one_at_a_time(const Cycle& cycle) {
  for (const Write& write : cycle.frame.writes) {
    RC_ASSERT(write.count == write.decision->counts->desired && write.count != write.from);
    RC_ASSERT(write.count >= write.decision->bounds.min && write.count <= write.decision->bounds.max);
    RC_ASSERT(!write.overlaps);
  }
  return cycle.frame.trouble == Trouble::slow_writes && cycle.frame.write_is_under_way;
}

bool a_count_that_differs_is_written(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.desired() == frame.shown || !frame.is_readable() || frame.paused || frame.parked ||
      frame.trouble == Trouble::no_lease) {
    return false;
  }
  const rules::WriteState state = frame.decision->write->state;
  RC_ASSERT(frame.write_is_under_way || state == rules::WriteState::contested ||
            (state == rules::WriteState::held && frame.desired() < frame.shown));
  return true;
}

bool only_the_leader_writes(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  RC_ASSERT(std::ranges::all_of(frame.writes, &Write::by_leader));
  return frame.trouble == Trouble::no_lease && frame.desired() != frame.shown;
}

bool nothing_is_written_while_the_watch_is_lost(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  RC_ASSERT(std::ranges::none_of(frame.writes, &Write::watch_is_lost));
  return !frame.is_listed() && frame.desired() >= 0 && frame.desired() != frame.shown;
}

bool a_paused_workload_is_left_alone(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  RC_ASSERT(std::ranges::none_of(frame.writes, &Write::paused));
  if (!frame.is_readable()) {
    return false;
  }
  RC_ASSERT(frame.decision->paused == frame.paused);
  RC_ASSERT(!frame.paused || frame.desired() == frame.shown);
  return frame.paused;
}

bool a_parked_workload_is_not_woken(const Cycle& cycle) {
  RC_ASSERT(std::ranges::none_of(cycle.frame.writes, &Write::parked));
  return cycle.frame.parked && cycle.frame.load > 0;
}

bool no_scale_down_is_written_on_bad_data(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  for (const Write& write : frame.writes) {
    RC_ASSERT(!write.decision->faulty() || write.count >= std::min(write.from, write.decision->bounds.max));
  }
  return frame.decision && frame.decision->faulty() && frame.load < frame.shown * load_per_replica;
}

bool a_manual_scale_up_is_kept_for_the_window(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  const auto backwards = std::views::reverse(cycle.earlier);
  const auto scaled =
      std::ranges::find_if(backwards, [](const Frame& each) { return each.event != Event::none; });
  if (frame.event != Event::none || scaled == backwards.end() || std::next(scaled) == backwards.end() ||
      scaled - backwards.begin() + 2 >= frame.setting.window_cycles) {
    return false;
  }
  const Frame& before = *std::next(scaled);
  const Replicas count = scaled->scaled_by_hand.value_or(0);
  // A scale-up of up to a ninth could be an HPA's, which adopts the surge pods of a rollout.
  if (count * 9 <= std::max({before.desired(), before.shown, before.replicas}) * 10 ||
      !scaled->is_readable() || !before.is_readable() || scaled->paused) {
    return false;
  }
  RC_ASSERT(frame.desired() >= std::min(count, frame.max));
  return true;
}

bool a_change_of_leader_causes_no_scale_down(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.event != Event::change_of_leader || !frame.is_readable()) {
    return false;
  }
  // These instances read no history, so their forecasts differ, and only a window of some cycles bridges
  // that.
  if (frame.setting.has_forecast && frame.setting.window_cycles <= 1) {
    return false;
  }
  RC_ASSERT(frame.desired() >= std::min(frame.undisturbed, frame.shown));
  return true;
}

}  // namespace

Properties write_properties() {
  using enum Property::Scope;
  return {
      {"AWriteIsOfTheDesiredCountAndOneAtATime", every_cycle, 4,
       a_write_is_of_the_desired_count_and_one_at_a_time},
      {"ACountThatDiffersIsWritten", cycles_with_a_count, 50, a_count_that_differs_is_written},
      {"OnlyTheLeaderWrites", every_cycle, 6, only_the_leader_writes},
      {"NothingIsWrittenWhileTheWatchIsLost", every_cycle, 6, nothing_is_written_while_the_watch_is_lost},
      {"APausedWorkloadIsLeftAlone", every_cycle, 8, a_paused_workload_is_left_alone},
      {"AParkedWorkloadIsNotWoken", every_cycle, 5, a_parked_workload_is_not_woken},
      {"NoScaleDownIsWrittenOnBadData", every_cycle, 25, no_scale_down_is_written_on_bad_data},
      {"AManualScaleUpIsKeptForTheWindow", cycles_with_a_count, 3, a_manual_scale_up_is_kept_for_the_window},
      {"AChangeOfLeaderCausesNoScaleDown", cycles_with_a_count, 12, a_change_of_leader_causes_no_scale_down},
  };
}

}  // namespace trimtab::promises
