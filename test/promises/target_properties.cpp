#include <algorithm>
#include <cmath>

#include <rapidcheck.h>

#include "test/promises/property.h"

namespace trimtab::promises {
namespace {

bool bad_data_adds_a_replica_only_if_that_was_chosen(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  const bool has_no_signal = (frame.trouble >= Trouble::nan && frame.trouble <= Trouble::negative) ||
                             frame.trouble == Trouble::outage;
  if (cycle.earlier.empty() || !has_no_signal ||
      (frame.setting.action != 0 && is_tripped(frame.decision->breaker))) {
    return false;
  }
  const Frame& last = cycle.earlier.back();
  const Replicas for_activity = frame.setting.has_activity && frame.load > 0 ? 1 : 0;
  // A scale-down that could not be written is given up, which adds nothing.
  const Replicas unwritten = frame.setting.is_watched() ? last.shown : 0;
  RC_ASSERT(frame.desired() <=
            std::max({last.desired(), frame.shown, frame.decision->bounds.min, for_activity, unwritten}));
  return true;
}

bool a_faulty_signal_blocks_no_scale_up_that_another_supports(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.setting.rate_limit > 0 || frame.decision->paused) {
    return false;
  }
  bool has_good_signal = false;
  for (const rules::SignalReading& reading : frame.decision->signals) {
    if (reading.verdict) {
      has_good_signal = true;
      RC_ASSERT(frame.desired() >=
                std::min<double>(std::ceil(*reading.verdict / load_per_replica), frame.decision->bounds.max));
    }
  }
  return has_good_signal && frame.decision->faulty() && frame.desired() > frame.shown;
}

bool an_unapplied_change_uses_no_rate_limit(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.checkpoint != Checkpoint::still_unapplied || frame.setting.rate_limit == 0) {
    return false;
  }
  // A forecast may have kept the count so high that less than the limit is wanted, or allowed.
  const Replicas limit = frame.replicas + frame.setting.rate_limit;
  const Replicas wanted = std::min(frame.decision->counts->recommended, frame.max);
  if (frame.setting.has_forecast && wanted < limit) {
    return false;
  }
  RC_ASSERT(frame.desired() == limit);
  return true;
}

bool an_unapplied_change_holds_no_window_above_what_ran(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (std::ssize(cycle.earlier) < test::settle_cycles || frame.decision->breaker != breaker::State::closed ||
      frame.decision->reason() != rules::Reason::scale_down_window) {
    return false;
  }
  const bool only_held = std::ranges::all_of(cycle.earlier.last(test::settle_cycles), [&](const Frame& each) {
    return each.decision->breaker == breaker::State::closed && each.desired() == frame.desired() &&
           each.decision->counts->recommended < each.desired();
  });
  if (!only_held) {
    return false;
  }
  // A new leader was a standby before, and saw what ran then.
  const Frames seen = frame.setting.is_watched() ? cycle.history : cycle.earlier;
  RC_ASSERT(frame.desired() <=
            std::max({std::ranges::max_element(seen, {}, &Frame::shown)->shown, frame.shown, frame.min}));
  return true;
}

bool an_unapplied_scale_up_is_given_up_after_settle(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.checkpoint != Checkpoint::load_has_dropped) {
    return false;
  }
  RC_ASSERT(frame.desired() <= std::max(frame.replicas, recent_forecast(cycle)));
  return true;
}

bool an_edit_of_the_bounds_scales_down_only_to_the_new_max(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  const bool edits_bounds = frame.event == Event::edit_bounds || frame.event == Event::edit_override;
  // A lower `min` lets go of the replicas that only it had kept.
  if (!edits_bounds || cycle.earlier.empty() || frame.min < cycle.earlier.back().decision->bounds.min) {
    return false;
  }
  RC_ASSERT(frame.desired() >= std::min(frame.undisturbed, frame.decision->bounds.max));
  return true;
}

// A new process takes the recorded count for the last desired count. That lacks a change that has yet to be
// applied, which the HPA's own window covers.
bool a_cold_restart_causes_no_scale_down(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.event != Event::cold_restart || !can_judge_restart(cycle)) {
    return false;
  }
  RC_ASSERT(frame.desired() >= std::min(frame.undisturbed, frame.shown));
  return true;
}

// The recorded count is the desired one only to within the tolerance.
bool a_warm_restart_scales_down_by_at_most_the_tolerance(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.event != Event::warm_restart || !can_judge_restart(cycle)) {
    return false;
  }
  RC_ASSERT(frame.desired() >= std::floor(0.9 * std::min(frame.undisturbed, frame.shown)));
  return true;
}

bool on_good_data_the_count_settles_where_the_load_needs_it(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.checkpoint != Checkpoint::settled) {
    return false;
  }
  const auto bounded = [&](double replicas) {
    return std::clamp<double>(std::ceil(replicas), frame.min, frame.max);
  };
  const double dead_band = frame.setting.dead_band ? 0.1 : 0;
  RC_ASSERT(frame.decision->breaker == breaker::State::closed);
  RC_ASSERT(frame.desired() >= bounded(frame.load / load_per_replica));
  // A forecast takes longer than a story to fade, which has a test of its own.
  if (frame.setting.has_forecast) {
    RC_ASSERT(frame.desired() <=
              bounded(std::max<double>(recent_forecast(cycle), frame.load / load_per_replica / 0.9)));
    return true;
  }
  RC_ASSERT(frame.replicas == cycle.history.back().replicas);
  RC_ASSERT(frame.desired() <= bounded(frame.load / load_per_replica / 0.9));
  RC_ASSERT(std::abs(frame.desired() - frame.replicas) <= (dead_band * frame.replicas) + 1e-9);
  return true;
}

}  // namespace

Properties target_properties() {
  constexpr auto scope = Property::Scope::cycles_with_a_count;
  return {
      {"BadDataAddsAReplicaOnlyIfThatWasChosen", scope, 15, bad_data_adds_a_replica_only_if_that_was_chosen},
      {"AFaultySignalBlocksNoScaleUpThatAnotherSupports", scope, 6,
       a_faulty_signal_blocks_no_scale_up_that_another_supports},
      {"AnUnappliedChangeUsesNoRateLimit", scope, 6, an_unapplied_change_uses_no_rate_limit},
      {"AnUnappliedChangeHoldsNoWindowAboveWhatRan", scope, 4,
       an_unapplied_change_holds_no_window_above_what_ran},
      {"AnUnappliedScaleUpIsGivenUpAfterSettle", scope, 15, an_unapplied_scale_up_is_given_up_after_settle},
      {"AnEditOfTheBoundsScalesDownOnlyToTheNewMax", scope, 6,
       an_edit_of_the_bounds_scales_down_only_to_the_new_max},
      {"AColdRestartCausesNoScaleDown", scope, 3, a_cold_restart_causes_no_scale_down},
      {"AWarmRestartScalesDownByAtMostTheTolerance", scope, 3,
       a_warm_restart_scales_down_by_at_most_the_tolerance},
      {"OnGoodDataTheCountSettlesWhereTheLoadNeedsIt", scope, 100,
       on_good_data_the_count_settles_where_the_load_needs_it},
  };
}

}  // namespace trimtab::promises
