#include "rules/target/stages.h"

#include <algorithm>

#include "rules/target/recommendation.h"

namespace trimtab::rules {

Step Stages::pause() const {
  const WallTime until = readings_.annotations->paused_until.value_or(WallTime::max());
  return {history_.current(), Stage::pause, Reason::paused,
          until == WallTime::max() ? std::nullopt : std::optional(until)};
}

Step Stages::pin() const {
  return {*readings_.pin, Stage::pin, Reason::pinned,
          readings_.annotations->pin_at(readings_.time.wall)->until};
}

// A scale-down that has been decided, but not yet applied, is called off too.
Step Stages::freeze(Replicas count) const {
  const Replicas held = std::max(last_desired_, history_.confirmed_replicas());
  return count < held ? Step{held, Stage::freeze, Reason::frozen, readings_.frozen_until}
                      : Step{count, Stage::freeze};
}

Step Stages::window(Replicas count, bool has_to_fill) const {
  return count > last_desired_ ? scale_up_window(count) : scale_down_window(count, has_to_fill);
}

Step Stages::scale_up_window(Replicas count) const {
  const LowWindow<Replicas>& window = history_.scale_up_window();
  const Replicas held = std::max(last_desired_, window.extreme().value_or(count));
  if (const auto recorded = window.last_reaching(held); recorded && held < count && last_desired_ > 0) {
    return {held, Stage::window, Reason::scale_up_window, wall(*recorded + policy_.scale_up.window)};
  }
  return {count, Stage::window};
}

Step Stages::scale_down_window(Replicas count, bool has_to_fill) const {
  const HighWindow<Replicas>& window = history_.scale_down_window();
  const Replicas held = std::min(last_desired_, window.extreme().value_or(0));
  const Instant filled = history_.complete_since() + policy_.scale_down.window;
  // A count that its floor holds anyway waits for nothing.
  const bool is_on_floor = readings_.at_least && readings_.bounds.min >= last_desired_;
  if (count < last_desired_ && held < last_desired_ && now_ < filled && has_to_fill && !is_on_floor) {
    return {last_desired_, Stage::window, Reason::starting, wall(filled)};
  }
  if (const auto recorded = window.last_reaching(held); recorded && held > count) {
    return {held, Stage::window, Reason::scale_down_window, wall(*recorded + policy_.scale_down.window)};
  }
  return {count, Stage::window};
}

Step Stages::rate_limit(Replicas count) const {
  if (count == last_desired_ || last_desired_ == 0) {
    return {count, Stage::rate_limit};
  }
  const Direction direction = count > last_desired_ ? Direction::up : Direction::down;
  const RateLimit& limit = (direction == Direction::up ? policy_.scale_up : policy_.scale_down).limit;
  const auto count_before = [this](Duration period) { return history_.confirmed_at(now_ - period); };
  const auto furthest =
      limit.select == Select::disabled ? last_desired_ : limit.furthest(direction, count_before);
  if (!furthest) {
    return {count, Stage::rate_limit};
  }
  const Replicas allowed =
      std::clamp(*furthest, std::min(count, last_desired_), std::max(count, last_desired_));
  return {allowed, Stage::rate_limit, allowed == count ? std::nullopt : std::optional(Reason::rate_limit)};
}

Step Stages::breaker(Replicas count, bool recommended) const {
  if (const auto step = is_tripped(readings_.breaker) ? breaker_action(count, recommended) : std::nullopt) {
    return *step;
  }
  if (readings_.breaker != breaker::State::closed && count <= last_desired_) {
    return {last_desired_, Stage::breaker, Reason::breaker_hold};
  }
  if ((count < last_desired_ || !recommended) && readings_.was_skipped()) {
    return {last_desired_, Stage::breaker, Reason::skipped};
  }
  if (const Instant ends = std::max(holds_.recovery_ends, holds_.refill.bars_until(count));
      count < last_desired_ && now_ < ends) {
    return {last_desired_, Stage::breaker, Reason::recovery_hold, wall(ends)};
  }
  return {count, Stage::breaker};
}

std::optional<Step> Stages::breaker_action(Replicas count, bool recommended) const {
  const breaker::Settings& settings = policy_.breaker;
  if (settings.action == breaker::Action::max && readings_.tripped_by_load) {
    return Step{readings_.bounds.max, Stage::breaker, Reason::breaker_max};
  }
  if (settings.action == breaker::Action::fallback && settings.replicas >= std::max(count, last_desired_)) {
    return Step{settings.replicas, Stage::breaker, Reason::breaker_fallback};
  }
  if (settings.action != breaker::Action::webhook || !holds_.advice) {
    return std::nullopt;
  }
  const Step advised = scale_down_window(*holds_.advice, true);
  if (recommended && count > advised.replicas) {
    return Step{count, Stage::breaker};
  }
  return Step{advised.replicas, Stage::breaker, advised.reason.value_or(Reason::breaker_webhook),
              advised.until};
}

// One replica may start from zero, since without any there is no service at all.
Step Stages::brake(Replicas count) const {
  const Replicas most = std::max(last_desired_, 1);
  return count > most ? Step{most, Stage::brake, Reason::guard} : Step{count, Stage::brake};
}

Step Stages::rollout(Replicas count) const {
  const Instant ends = holds_.deferred_since.value_or(now_) + policy_.max_defer;
  if (count < last_desired_ && now_ < ends && readings_.rolling_out()) {
    return {last_desired_, Stage::rollout, Reason::rollout, wall(ends)};
  }
  return {count, Stage::rollout};
}

Step Stages::zero(Replicas count) const {
  const bool idle = activity_of(readings_) == Activity::idle && readings_.breaker == breaker::State::closed;
  const Duration left = policy_.idle_after - holds_.idle_for.value_or(Duration::zero());
  if (count > 0 || last_desired_ == 0 || (idle && left <= Duration::zero())) {
    return {count, Stage::zero};
  }
  return {1, Stage::zero, Reason::idle_wait, wall(now_ + std::max(left, policy_.interval))};
}

Step Stages::bounds(Replicas count, bool can_be_parked) const {
  const Replicas bounded = std::clamp(count, readings_.bounds.min, readings_.bounds.max);
  if (can_be_parked && is_parked()) {
    return {bounded, Stage::bounds, Reason::parked};
  }
  if (count > bounded || readings_.bounds.max == 0) {
    return {bounded, Stage::bounds, Reason::max_replicas};
  }
  const Reason floor =
      readings_.at_least && readings_.at_least->count >= bounded ? Reason::at_least : Reason::min_replicas;
  return {bounded, Stage::bounds, count < bounded ? std::optional(floor) : std::nullopt};
}

}  // namespace trimtab::rules
