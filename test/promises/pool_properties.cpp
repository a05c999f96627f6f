#include <algorithm>
#include <cmath>
#include <functional>

#include <rapidcheck.h>

#include "test/promises/property.h"

namespace trimtab::promises {
namespace {

constexpr int largest_capacity = 2;

/// What a count of each variant adds up to, in this cycle or one before it.
double capacity_of(const Cycle& cycle, const auto& count_of, std::size_t cycles_ago = 0) {
  int sum = 0;
  for (const Timeline& workload : cycle.recording.workloads) {
    sum += workload.capacity * std::invoke(count_of, workload.frames[cycle.number - cycles_ago]);
  }
  return sum;
}

const PoolDecision& pool_in(const Cycle& cycle) {
  return cycle.recording.pool[cycle.number].value();
}

/// The rest of what it desires is only held, by a window, a rate limit or the breaker, and no replica is
/// started for that.
double needed_by(const PoolDecision& pool) {
  return pool.faulty ? 0 : std::min(pool.desired, pool.recommended);
}

bool a_pool_is_never_silent_and_has_a_reason(const Cycle& cycle) {
  const PoolDecision& pool = pool_in(cycle);
  RC_ASSERT(pool.time == cycle.frame.time);
  RC_ASSERT((pool.desired >= 0) == (cycle.frame.desired() >= 0));
  const std::string gauges = pool.gauges();
  RC_ASSERT((gauges.find("\ntrimtab_pool_desired_capacity{") != std::string::npos) == (pool.desired >= 0));
  RC_ASSERT(gauges.find("reason=\"" + std::string(name(pool.reason)) + '"') != std::string::npos);
  RC_ASSERT(pool.sentence().find(", because ") != std::string::npos);
  return pool.faulty;
}

bool the_variants_carry_what_the_pool_needs(const Cycle& cycle) {
  const PoolDecision& pool = pool_in(cycle);
  if (needed_by(pool) <= 0 || !cycle.frame.is_readable()) {
    return false;
  }
  RC_ASSERT(capacity_of(cycle, &Frame::desired) >= needed_by(pool));
  return true;
}

bool no_ready_replica_is_removed_while_the_pool_needs_it(const Cycle& cycle) {
  if (cycle.earlier.empty() || !cycle.frame.is_readable() || cycle.frame.event != Event::none) {
    return false;
  }
  int available = 0;
  int kept = 0;
  for (const Timeline& workload : cycle.recording.workloads) {
    const Frame& frame = workload.frames[cycle.number];
    available +=
        workload.capacity * std::min({frame.ready, frame.max, workload.frames[cycle.number - 1].desired()});
    kept += workload.capacity * std::min(frame.ready, frame.desired());
  }
  RC_ASSERT(kept >= std::min<double>(available, needed_by(pool_in(cycle))));
  return kept < available;
}

bool another_variant_stands_in_for_one_that_cannot_be_written(const Cycle& cycle) {
  const auto& cheap = cycle.recording.workloads[0].frames;
  const Frame& dear = cycle.recording.workloads[1].frames[cycle.number];
  const auto is_refused = [](const Frame& frame) { return frame.write_failed && frame.event == Event::none; };
  // Only a forecast asks for more than one variant can have while neither can be written.
  if (cycle.number < 2 || (dear.setting.has_forecast && dear.decision && dear.decision->unobtainable() > 0) ||
      !std::ranges::all_of(Frames(cheap).subspan(cycle.number - 2, 3), is_refused) ||
      dear.trouble != Trouble::none || dear.paused || dear.ready < dear.shown ||
      cycle.frame.desired() <= cycle.frame.shown) {
    return false;
  }
  RC_ASSERT(cycle.frame.shown + (largest_capacity * dear.desired()) >=
            std::min<double>(needed_by(pool_in(cycle)), cycle.frame.shown + (largest_capacity * dear.max)));
  return true;
}

bool bad_data_adds_capacity_only_if_that_was_chosen(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  const bool has_no_signal = (frame.trouble >= Trouble::nan && frame.trouble <= Trouble::negative) ||
                             frame.trouble == Trouble::outage;
  if (cycle.earlier.empty() || !has_no_signal || frame.setting.action != 0) {
    return false;
  }
  const auto least = [](const Frame& each) { return std::max(each.shown, each.min); };
  RC_ASSERT(pool_in(cycle).desired <= std::max({cycle.recording.pool[cycle.number - 1]->desired,
                                                capacity_of(cycle, least), capacity_of(cycle, least, 1)}));
  return true;
}

bool unapplied_capacity_uses_no_rate_limit(const Cycle& cycle) {
  const int limit = cycle.frame.setting.rate_limit;
  if (cycle.frame.checkpoint != Checkpoint::still_unapplied || limit == 0) {
    return false;
  }
  // Replicas are whole, so what runs can be above the demand that the limit is measured from.
  const double running = capacity_of(cycle, &Frame::replicas);
  RC_ASSERT(pool_in(cycle).desired <= running + limit);
  RC_ASSERT(pool_in(cycle).desired >
            std::min<double>(running + limit, needed_by(pool_in(cycle))) - largest_capacity);
  return true;
}

bool unapplied_capacity_holds_no_window(const Cycle& cycle) {
  if (cycle.frame.checkpoint != Checkpoint::load_has_dropped) {
    return false;
  }
  RC_ASSERT(pool_in(cycle).desired <=
            std::max<double>(capacity_of(cycle, &Frame::replicas), recent_forecast(cycle)));
  return true;
}

bool a_restart_removes_at_most_the_tolerance_of_the_capacity(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (!is_restart(frame.event) || !can_judge_restart(cycle)) {
    return false;
  }
  const double known =
      capacity_of(cycle, [](const Frame& each) { return std::min(each.undisturbed, each.shown); });
  RC_ASSERT(capacity_of(cycle, &Frame::desired) >=
            (frame.event == Event::cold_restart ? known : std::floor(0.9 * known)));
  return true;
}

bool on_good_data_the_mix_settles_on_what_the_load_needs(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.checkpoint != Checkpoint::settled) {
    return false;
  }
  // A forecast takes longer than a story to fade, which has a test of its own.
  if (frame.setting.has_forecast) {
    RC_ASSERT(capacity_of(cycle, &Frame::replicas) >= frame.load / load_per_replica);
    return true;
  }
  for (const Timeline& workload : cycle.recording.workloads) {
    const Frame& each = workload.frames[cycle.number];
    RC_ASSERT(each.desired() == each.replicas && each.replicas == workload.frames[cycle.number - 1].replicas);
  }
  const double needed = frame.load / load_per_replica;
  const double running = capacity_of(cycle, &Frame::replicas);
  RC_ASSERT(running >= needed);
  RC_ASSERT(running < std::max<double>(std::ceil(needed / 0.9), frame.min) + largest_capacity);
  return true;
}

bool a_webhook_is_obeyed_by_its_own_target(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  const bool is_beside_the_pool = &frame == &cycle.recording.workloads.back().frames[cycle.number];
  if (!is_beside_the_pool || cycle.earlier.empty() || !is_tripped(cycle.earlier.back().decision->breaker) ||
      !is_tripped(frame.decision->breaker)) {
    return false;
  }
  RC_ASSERT(frame.desired() == std::min(webhook_advice, frame.max));
  return true;
}

}  // namespace

Properties pool_properties() {
  using enum Property::Scope;
  return {
      {"APoolIsNeverSilentAndHasAReason", pool, 35, a_pool_is_never_silent_and_has_a_reason},
      {"TheVariantsCarryWhatThePoolNeeds", pool, 50, the_variants_carry_what_the_pool_needs},
      {"NoReadyReplicaIsRemovedWhileThePoolNeedsIt", pool, 40,
       no_ready_replica_is_removed_while_the_pool_needs_it},
      {"AnotherVariantStandsInForOneThatCannotBeWritten", pool, 40,
       another_variant_stands_in_for_one_that_cannot_be_written},
      {"BadDataAddsCapacityOnlyIfThatWasChosen", pool, 6, bad_data_adds_capacity_only_if_that_was_chosen},
      {"UnappliedCapacityUsesNoRateLimit", pool, 12, unapplied_capacity_uses_no_rate_limit},
      {"UnappliedCapacityHoldsNoWindow", pool, 35, unapplied_capacity_holds_no_window},
      {"ARestartRemovesAtMostTheToleranceOfTheCapacity", pool, 10,
       a_restart_removes_at_most_the_tolerance_of_the_capacity},
      {"OnGoodDataTheMixSettlesOnWhatTheLoadNeeds", pool, 100,
       on_good_data_the_mix_settles_on_what_the_load_needs},
      {"AWebhookIsObeyedByItsOwnTarget", cycles_with_a_count, 15, a_webhook_is_obeyed_by_its_own_target},
  };
}

}  // namespace trimtab::promises
