#include <algorithm>

#include <fmt/core.h>
#include <rapidcheck.h>

#include "render/words.h"
#include "test/promises/property.h"

namespace trimtab::promises {
namespace {

bool could_know_count(const Cycle& cycle) {
  const auto tells = [](const Frame& frame) {
    return frame.is_readable() || (frame.is_listed() && frame.setting.empty_is_zero);
  };
  if (tells(cycle.frame) || cycle.frame.event == Event::cold_restart) {
    return tells(cycle.frame);
  }
  return std::ranges::any_of(cycle.history, tells);
}

bool never_silent(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (!frame.decision) {
    RC_ASSERT(!frame.is_named && !frame.is_readable());
    RC_ASSERT(cycle.earlier.empty() || !frame.exists);
    return false;
  }
  RC_ASSERT(frame.decision->time.steady == frame.time);
  const bool has_count = frame.desired() >= 0;
  RC_ASSERT(has_count || (!frame.is_readable() && cycle.earlier.empty()));
  RC_ASSERT(!has_count || could_know_count(cycle));
  const std::string gauges = gauges_of(frame.decision);
  for (const char* name :
       {"\ntrimtab_desired_replicas{", "\ntrimtab_current_replicas{", "\ntrimtab_desired_ratio{"}) {
    RC_ASSERT((gauges.find(name) != std::string::npos) == has_count);
  }
  RC_ASSERT(gauges.find("reason=\"" + std::string(name(frame.decision->reason())) + '"') !=
            std::string::npos);
  return frame.decision->faulty();
}

/// Without pods, and while the first start, a signal is not expected to have a value.
bool may_lack_signals(const Cycle& cycle) {
  const auto has_no_pods = [](const Frame& frame) {
    return frame.shown == 0 || frame.ready == 0 || frame.desired() == 0;
  };
  return has_no_pods(cycle.frame) || std::ranges::any_of(cycle.history, has_no_pods);
}

bool bad_data_is_a_fault(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (!is_bad_data(frame.trouble)) {
    return false;
  }
  const bool is_absence = frame.trouble == Trouble::nan || frame.trouble == Trouble::empty;
  const bool has_no_series = !frame.exists || frame.event == Event::edit_to_parked_workload ||
                             (frame.setting.has_activity && frame.shown == 0);
  if (has_no_series || (is_absence && may_lack_signals(cycle))) {
    return false;
  }
  RC_ASSERT(frame.decision->faulty());
  return true;
}

bool bad_data_never_removes_a_replica(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (cycle.earlier.empty() || !frame.decision->faulty() || frame.decision->paused) {
    return false;
  }
  const Frame& last = cycle.earlier.back();
  Replicas kept = std::min(last.desired(), frame.decision->bounds.max);
  // A scale-up that could not be written is given up, which removes nothing.
  if (frame.setting.is_watched()) {
    kept = std::min({kept, last.shown, frame.exists ? frame.shown : last.shown});
  }
  RC_ASSERT(frame.desired() >= kept);
  return true;
}

bool desired_is_within_the_bounds(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  const auto [min, max] = frame.decision->bounds;
  RC_ASSERT(frame.desired() >= min && frame.desired() <= max);
  // Which rule governs a fleet's member is known only while the member is listed.
  const bool rule_is_known = frame.is_named || (frame.is_readable() && !frame.is_moving);
  if (!rule_is_known || frame.decision->paused) {
    return false;
  }
  RC_ASSERT(min == frame.min && max == frame.max);
  return frame.desired() == min || frame.desired() == max;
}

bool every_number_has_a_reason(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  const rules::Step* step = frame.decision->deciding_step();
  RC_ASSERT(step != nullptr && step->replicas == frame.desired());
  const std::string count = std::to_string(frame.desired());
  const std::string words =
      step->reason == rules::Reason::parked ? "; it would have " + count : ' ' + count + ", because ";
  RC_ASSERT(render::sentence(*frame.decision).find(words) != std::string::npos);
  return true;
}

bool an_unchanged_reload_causes_no_scale_down(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.event != Event::reload) {
    return false;
  }
  RC_ASSERT(frame.desired() >= frame.undisturbed);
  return true;
}

bool trouble_stays_with_its_target(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (!frame.without_trouble) {
    return false;
  }
  RC_ASSERT(static_cast<bool>(frame.decision));
  RC_ASSERT(render::sentence(*frame.decision) == render::sentence(*frame.without_trouble));
  RC_ASSERT(frame.decision->breaker == frame.without_trouble->breaker);
  return true;
}

}  // namespace

bool is_bad_data(Trouble trouble) {
  return (trouble >= Trouble::nan && trouble <= Trouble::ambiguous) ||
         (trouble >= Trouble::dead_second_signal && trouble <= Trouble::outage);
}

bool can_judge_restart(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  // Where the history cannot be read, the scale-down window is all that can stand in for it.
  if (frame.setting.window_cycles == 0 || !frame.is_readable()) {
    return false;
  }
  // Prometheus has no record of a lost watch or of the window before an edit, so a warm start does not take
  // over the holds that follow those.
  const auto is_unrecorded = [](const Frame& each) {
    return each.event == Event::edit_window || (each.setting.is_watched() && !each.is_readable());
  };
  const std::size_t longest_hold = test::window_cycles + test::settle_cycles;
  return frame.event != Event::warm_restart ||
         std::ranges::none_of(cycle.history.last(std::min(longest_hold, cycle.history.size())),
                              is_unrecorded);
}

Properties common_properties() {
  using enum Property::Scope;
  return {
      {"NeverSilent", every_cycle, 35, never_silent},
      {"BadDataIsAFault", cycles_with_a_count, 25, bad_data_is_a_fault},
      {"BadDataNeverRemovesAReplica", cycles_with_a_count, 30, bad_data_never_removes_a_replica},
      {"DesiredIsWithinTheBounds", cycles_with_a_count, 40, desired_is_within_the_bounds},
      {"EveryNumberHasAReason", cycles_with_a_count, 100, every_number_has_a_reason},
      {"AnUnchangedReloadCausesNoScaleDown", cycles_with_a_count, 8,
       an_unchanged_reload_causes_no_scale_down},
  };
}

Properties neighbour_properties() {
  return {{"TroubleStaysWithItsTarget", Property::Scope::every_cycle, 15, trouble_stays_with_its_target}};
}

}  // namespace trimtab::promises
