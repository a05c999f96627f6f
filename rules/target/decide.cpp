#include "rules/target/decide.h"

#include <algorithm>

namespace trimtab::rules {
namespace {

/// The stages of one decision. Each takes the count so far.
class Stages {
 public:
  explicit Stages(const Situation& situation)
      : facts_(situation.facts),
        rule_(*facts_.rule),
        history_(situation.history),
        breaker_(situation.breaker),
        holds_(situation.holds),
        standing_(history_.standing()),
        now_(facts_.time.steady) {}

  std::optional<Want> recommend() const {
    const std::optional<Want> highest = highest_want();
    if (facts_.bounds.min > 0) {
      return highest;
    }
    const Activity activity = activity_of(facts_);
    if (activity == Activity::idle) {
      return Want{0, Reason::idle};
    }
    return activity == Activity::busy && (!highest || highest->replicas == 0) ? Want{1, Reason::activity}
                                                                              : highest;
  }

  Step window(Replicas count) const {
    return count > standing_ ? scale_up_window(count) : scale_down_window(count);
  }

  Step rate_limit(Replicas count) const {
    if (count == standing_ || standing_ == 0) {
      return {Stage::rate_limit, count};
    }
    const Direction direction = count > standing_ ? Direction::up : Direction::down;
    const RateLimit& limit = (direction == Direction::up ? rule_.scale_up : rule_.scale_down).limit;
    const Replicas start = history_.applied_at(now_ - limit.period);
    const auto furthest = limit.select == Select::disabled ? standing_ : limit.furthest(start, direction);
    if (!furthest || (start == 0 && limit.select != Select::disabled)) {
      return {Stage::rate_limit, count};
    }
    const Replicas allowed = std::clamp(*furthest, std::min(count, standing_), std::max(count, standing_));
    return {Stage::rate_limit, allowed, allowed == count ? std::nullopt : std::optional(Reason::rate_limit)};
  }

  Step breaker(Replicas count, bool recommended) const {
    if (const auto step = breaker_.tripped() ? breaker_action(count, recommended) : std::nullopt) {
      return *step;
    }
    if (breaker_.state() != breaker::State::closed && count <= standing_) {
      return {Stage::breaker, standing_, Reason::breaker_hold};
    }
    if (count < standing_ && now_ < holds_.recovery_ends) {
      return {Stage::breaker, standing_, Reason::recovery_hold, wall(holds_.recovery_ends)};
    }
    return {Stage::breaker, count};
  }

  Step rollout(Replicas count) const {
    const Instant ends = holds_.deferred_since.value_or(now_) + rule_.max_defer;
    if (count < standing_ && now_ < ends && facts_.value_of(fact::rollout).value_or(0) != 0) {
      return {Stage::rollout, standing_, Reason::rollout, wall(ends)};
    }
    return {Stage::rollout, count};
  }

  Step zero(Replicas count) const {
    const bool idle = activity_of(facts_) == Activity::idle && breaker_.state() == breaker::State::closed;
    const Duration left = rule_.idle_after - holds_.idle_for.value_or(Duration::zero());
    if (count > 0 || standing_ == 0 || (idle && left <= Duration::zero())) {
      return {Stage::zero, count};
    }
    return {Stage::zero, 1, Reason::idle_wait, wall(now_ + std::max(left, rule_.interval))};
  }

  Step bounds(Replicas count) const {
    const Replicas bounded = std::clamp(count, facts_.bounds.min, facts_.bounds.max);
    if (history_.current() == 0 && !facts_.allows_zero() && !holds_.at_own_zero && !rule_.pool) {
      return {Stage::bounds, bounded, Reason::parked};
    }
    if (count > bounded || facts_.bounds.max == 0) {
      return {Stage::bounds, bounded, Reason::max_replicas};
    }
    const Reason floor =
        facts_.at_least && facts_.at_least->count >= bounded ? Reason::at_least : Reason::min_replicas;
    return {Stage::bounds, bounded, count < bounded ? std::optional(floor) : std::nullopt};
  }

  Step share() const {
    return {Stage::share, facts_.share.count, facts_.share.reason.value_or(facts_.pool->reason())};
  }

  Step pause() const {
    const WallTime until = facts_.annotations->paused_until.value_or(WallTime::max());
    return {Stage::pause, history_.current(), Reason::paused,
            until == WallTime::max() ? std::nullopt : std::optional(until)};
  }

 private:
  WallTime wall(Instant time) const { return facts_.time.wall_time_of(time); }

  std::optional<Want> highest_want() const {
    std::optional<Want> highest;
    for (const SignalReading& reading : facts_.signals) {
      // A signal that has gone with its pods gives no ground for a fall.
      const bool gone = !reading.want && reading.seen && reading.use != ReadingStatus::faulty;
      const std::optional<Want> want = gone ? Want{standing_, Reason::no_signal} : reading.want;
      if (want && (!highest ||
                   std::pair(want->replicas, highest->reason) > std::pair(highest->replicas, want->reason))) {
        highest = want;
      }
    }
    return highest;
  }

  Step scale_up_window(Replicas count) const {
    const LowWindow<Replicas>& window = history_.scale_up_window();
    const Replicas held = std::max(standing_, window.extreme().value_or(count));
    if (const auto recorded = window.last_reaching(held); recorded && held < count && standing_ > 0) {
      return {Stage::window, held, Reason::scale_up_window, wall(*recorded + rule_.scale_up.window)};
    }
    return {Stage::window, count};
  }

  Step scale_down_window(Replicas count) const {
    const HighWindow<Replicas>& window = history_.scale_down_window();
    const Replicas held = std::min(standing_, window.extreme().value_or(0));
    const Instant filled = history_.complete_since() + rule_.scale_down.window;
    if (count < standing_ && held < standing_ && now_ < filled && !facts_.pool) {
      return {Stage::window, standing_, Reason::starting, wall(filled)};
    }
    if (const auto recorded = window.last_reaching(held); recorded && held > count) {
      return {Stage::window, held, Reason::scale_down_window, wall(*recorded + rule_.scale_down.window)};
    }
    return {Stage::window, count};
  }

  /// None where the action comes down to holding.
  std::optional<Step> breaker_action(Replicas count, bool recommended) const {
    const breaker::Settings& settings = rule_.breaker;
    if (settings.action == breaker::Action::max) {
      return Step{Stage::breaker, facts_.bounds.max, Reason::breaker_max};
    }
    if (settings.action == breaker::Action::fallback && settings.replicas >= std::max(count, standing_)) {
      return Step{Stage::breaker, settings.replicas, Reason::breaker_fallback};
    }
    if (settings.action != breaker::Action::webhook || !holds_.advice) {
      return std::nullopt;
    }
    const Step advised = scale_down_window(*holds_.advice);
    if (recommended && count > advised.replicas) {
      return Step{Stage::breaker, count};
    }
    return Step{Stage::breaker, advised.replicas, advised.reason.value_or(Reason::breaker_webhook),
                advised.until};
  }

  const Decision& facts_;
  const Rule& rule_;
  const History& history_;
  const breaker::Breaker& breaker_;
  const HoldTimers& holds_;
  Replicas standing_;
  Instant now_;
};

}  // namespace

Activity activity_of(const Decision& facts) {
  const bool has_query = facts.rule->activity.has_value();
  const std::optional<double> told = facts.value_of(fact::activity);
  bool known = told.has_value();
  bool busy = told > 0.0;
  for (const SignalReading& reading : facts.signals) {
    // Beside `activity`, a signal may be one that never reaches 0, such as CPU.
    busy = busy || (has_query ? reading.want && reading.want->replicas > facts.rule->one_replica()
                              : reading.value > 0.0);
    known = known || (!has_query && reading.value);
  }
  if (busy) {
    return Activity::busy;
  }
  return known && !facts.faulty() ? Activity::idle : Activity::unknown;
}

Outcome decide(const Situation& situation) {
  const Stages stages(situation);
  Outcome outcome{.desired = situation.history.standing()};
  const auto take = [&](const Step& step) { outcome.desired = outcome.steps.emplace_back(step).replicas; };

  // A variant's pool has shaped the count already. Its own window holds only what an operator has set.
  const bool is_variant = situation.facts.pool != nullptr;
  const std::optional<Want> want = is_variant ? std::nullopt : stages.recommend();
  if (want) {
    outcome.recommended = want->replicas;
  }
  take(is_variant ? stages.share()
                  : Step{Stage::recommendation, outcome.recommended.value_or(outcome.desired),
                         want ? want->reason : Reason::no_signal});
  if (situation.facts.paused) {
    take(stages.pause());
    return outcome;
  }
  take(stages.window(outcome.desired));
  if (!is_variant) {
    take(stages.rate_limit(outcome.desired));
    take(stages.breaker(outcome.desired, want.has_value()));
  }
  if (situation.facts.rule->rollout) {
    take(stages.rollout(outcome.desired));
  }
  if (situation.facts.bounds.min == 0 && !is_variant) {
    take(stages.zero(outcome.desired));
  }
  take(stages.bounds(outcome.desired));
  return outcome;
}

}  // namespace trimtab::rules
