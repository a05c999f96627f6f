#include "rules/target/step.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>

#include "core/names.h"
#include "rules/forecast/forecast_want.h"
#include "rules/target/budget_stage.h"
#include "rules/target/guards.h"
#include "rules/target/recommendation.h"
#include "rules/target/stages.h"

namespace trimtab::rules {
namespace {

/// More cycles than this between two decisions, and the process must have been paused.
constexpr int cycles_in_a_pause = 3;

/// What a decision depends on besides its readings and the state.
struct Occasion {
  /// Later than the readings, if a watch event is the cause.
  Instant now;
  bool is_pool = false;
  /// It is the target's first decision in an instance that could write it, but does not lead.
  bool joins_as_standby = false;
  /// Another instance writes it.
  bool stands_by = false;
};

Occasion occasion_of(const Observation& observation, const TargetState& state, const ScalingPolicy& policy) {
  return {observation.time.steady, std::holds_alternative<OfPool>(observation.role),
          observation.standby && policy.write && !state.workload.writer, observation.standby && policy.write};
}

// 1. Screen: which readings are believed, and what they say has happened since the last step.

void note_count(TargetState& state, Readings& readings, Instant moved_at) {
  WorkloadState& workload = state.workload;
  const auto count = static_cast<Replicas>(*readings.current.verdict);
  const bool was_shadow = std::exchange(workload.has_shadow_history, readings.policy->shadow);
  if (readings.policy->shadow) {
    workload.history->observe_beside(count, moved_at);
    return;
  }
  if (was_shadow) {
    workload.history->take_over(count, readings.time.steady);
  }
  const Author author = workload.writer && workload.counts
                            ? workload.writer->author_of(readings, *workload.counts)
                            : Author::other;
  readings.change = workload.history->observe(count, readings.time.steady, moved_at, author);
  if (readings.change && !state.warming) {
    ++state.changes_seen[*readings.change];
  }
}

void track_count(TargetState& state, Readings& readings) {
  const Instant now = readings.time.steady;
  const Readings* previous = state.readings.get();
  WorkloadState& workload = state.workload;
  // In a cycle that is run again, the same count is no sign that the first run's move was applied.
  const bool repeated = previous != nullptr && previous->time.steady == now;
  const bool is_as_before =
      repeated && workload.history && workload.has_shadow_history == readings.policy->shadow;
  if (!readings.current.verdict || (is_as_before && previous->current.verdict == *readings.current.verdict)) {
    return;
  }
  if (!workload.history) {
    workload.history.emplace(static_cast<Replicas>(*readings.current.verdict), now);
  }
  // Of two Prometheus servers behind one address, one can be a scrape behind.
  if (!readings.watched &&
      workload.history->is_echo(static_cast<Replicas>(*readings.current.verdict),
                                now - History::longest_echo - readings.policy->interval)) {
    return;
  }
  // A move is made in the cycle before the one that shows it.
  note_count(state, readings, now - readings.policy->interval);
  if (state.warming && !readings.policy->shadow) {
    workload.history->accept_current(now);
  }
  // The leader has had a whole cycle.
  if (readings.policy->write && workload.writer && workload.writer->status().state == WriteState::standby &&
      previous != nullptr && !repeated && own_hpa(*previous) == nullptr) {
    workload.history->fail_move();
  }
  if (readings.policy->write && workload.history->current() == 0 && readings.workload &&
      readings.workload->manager == field_manager) {
    workload.holds.at_own_zero = true;
  }
}

/// Corrects the last desired count where it was not this policy's own, or is known to have failed.
void correct_history(const TargetState& state, History& history, const Observation& observation,
                     bool was_warming) {
  const Instant now = observation.time.steady;
  // What a warm start decided was never published, so it is no ground for a count below the workload's.
  if (was_warming && history.last_desired() < history.current() && !state.workload.has_shadow_history) {
    history.accept_current(now);
  }
  if (state.share && !std::holds_alternative<OfVariant>(observation.role)) {
    history.add_to_scale_down_window(history.last_desired(), now);
  }
  if (const auto* pool = std::get_if<OfPool>(&observation.role); pool != nullptr && pool->change_failed) {
    history.fail_move();
  }
}

/// A bad sample counts once, however many cycles read it.
void count_faults(breaker::Breaker& breaker, const Readings& readings) {
  for (int cycle = 0, cycles = 1; cycle < cycles; ++cycle) {
    FaultSet all;
    FaultSet about_load;
    readings.for_each_reading([&](const Reading& reading) {
      if (reading.status == ReadingStatus::faulty && !is_fault(reading.verdict, FaultKind::skipped) &&
          std::cmp_greater(reading.weight, cycle)) {
        all |= only(reading.verdict.error().kind);
        about_load |= reading.is_about_load ? only(reading.verdict.error().kind) : FaultSet();
        cycles = std::max<int>(cycles, reading.weight);
      }
    });
    breaker.record_faults(all, readings.policy->breaker, readings.time.steady);
    breaker.record_load_faults(about_load, readings.policy->breaker);
  }
}

void update_breaker(TargetState& state, const Readings& readings) {
  const Instant now = readings.time.steady;
  const Readings* previous = state.readings.get();
  const FaultSet faults = readings.own_faults();
  if (previous != nullptr && previous->time.steady == now && (state.faulty || faults.none())) {
    return;
  }
  HoldTimers& holds = state.workload.holds;
  // The window saw nothing of an outage, and rates read low just after one.
  const auto hold_after = [&](Duration outage) {
    holds.recovery_ends =
        std::min(std::max(holds.recovery_ends, now + outage), now + readings.policy->scale_down.window);
  };
  if ((faults & ~only(FaultKind::skipped)).any()) {
    count_faults(state.breaker, readings);
  } else if (faults.none()) {
    hold_after(state.breaker.record_clean(readings.policy->breaker, now));
  }
  if (previous != nullptr && now - previous->time.steady > cycles_in_a_pause * previous->policy->interval) {
    hold_after(now - previous->time.steady);
  }
  state.set_webhook_advice(holds.advice);
}

void advance_history(WorkloadState& workload, const Readings& readings) {
  const Instant now = readings.time.steady;
  History& history = *workload.history;
  if (const auto raised = std::exchange(workload.raised_to, std::nullopt)) {
    history.add_to_scale_down_window(*raised, now);
  }
  history.advance(*readings.policy, now);
  // Only trusted readings can show that a move has failed, and a held count must not be lowered.
  if (readings.breaker != breaker::State::closed) {
    history.renew_move(now);
  } else if (!readings.was_skipped()) {
    history.expire_move(readings.policy->settle, now);
  }
}

void fill_readings(Readings& readings, TargetState& state, const Observation& observation) {
  const Screening screening{observation, state.readings.get(), readings};
  const bool was_warming = std::exchange(state.warming, observation.source == CountSource::warm_start);
  const bool replaced = is_another_workload(observation, screening.previous);
  if (replaced) {
    state.workload = {};
  }
  read_workload(screening, replaced ? nullptr : screening.previous);
  read_current(screening);
  track_count(state, readings);
  History* history = state.workload.history ? &*state.workload.history : nullptr;
  if (history != nullptr) {
    correct_history(state, *history, observation, was_warming);
  }

  read_checks(screening);
  read_bounds(screening, history);
  const Pods pods = assess_pods(readings, history, state.workload.last_without_pods);
  excuse_checks(screening, pods);
  read_guards(screening, pods, state.guards);
  read_signals(screening, history, pods, state.signals);

  state.workload.holds.refill.follow(screening, state.workload.sound_recommendation);
  update_breaker(state, readings);
  readings.breaker = state.breaker.state();
  readings.tripped_by_load = state.breaker.tripped_by_load(readings.policy->breaker);
  if (history != nullptr) {
    advance_history(state.workload, readings);
  }
}

// 2. Recommend: the count that each signal wants. `recommend` takes the highest, and a forecast can raise
// that.

void compute_wants(WorkloadState& workload, const Screening& screening) {
  Readings& readings = screening.next;
  const auto* pool = std::get_if<OfPool>(&screening.observation.role);
  for (std::size_t index = 0; index < readings.signals.size(); ++index) {
    readings.signals[index].want = wanted_by(readings, index, *workload.history, pool);
  }
  std::optional<Duration>& idle_for = workload.holds.idle_for;
  if (const Activity activity = activity_of(readings); activity == Activity::busy) {
    idle_for.reset();
  } else if (activity == Activity::idle) {
    idle_for = idle_for ? *idle_for + screening.elapsed() : Duration::zero();
  }
}

void follow_forecast(std::unique_ptr<ForecastMemory>& memory, Readings& readings,
                     const Observation& observation) {
  if (!readings.policy->forecast) {
    memory.reset();
    return;
  }
  if (!memory) {
    memory = std::make_unique<ForecastMemory>();
  }
  readings.forecast = std::make_shared<const ForecastReading>(memory->follow(readings, observation));
}

/// After a change to the annotations.
void follow_goals(Readings& readings, const History& history) {
  for (std::size_t index = 0; index < readings.signals.size(); ++index) {
    const double goal = readings.goal_of(readings.policy->signals[index]);
    if (std::exchange(readings.signals[index].goal, goal) != goal) {
      readings.signals[index].want = wanted_by(readings, index, history, nullptr);
    }
  }
}

// 3. Shape: the stages, in their order. A variant's pool has taken the count through most of them already.

/// Fills in the steps, and gives the recommendation if a signal is behind it.
std::optional<Replicas> shape(Decision& decision, const WorkloadState& workload, const Occasion& occasion) {
  const Stages stages(decision, workload);
  const VariantShare* variant = decision.as_variant();
  std::optional<Want> want = variant != nullptr ? std::nullopt : recommend(decision, *workload.history);
  if (want) {
    want = raised_by_forecast(*want, decision, workload.history->last_desired());
  }
  Replicas count = want ? want->replicas : workload.history->last_desired();
  const auto take = [&](const Step& step) { count = decision.steps.emplace_back(step).replicas; };

  decision.steps.clear();
  take(variant != nullptr
           ? Step{variant->share.count, Stage::share, variant->share.reason.value_or(variant->pool->reason())}
           : Step{count, Stage::recommendation, want ? want->reason : Reason::no_signal});
  const std::optional<Replicas> recommended = want ? std::optional(count) : std::nullopt;
  if (decision.paused || decision.pin) {
    take(decision.paused ? stages.pause() : stages.pin());
    return recommended;
  }
  take(stages.window(count, variant == nullptr));
  if (variant == nullptr) {
    take(stages.rate_limit(count));
    take(stages.breaker(count, want.has_value()));
  }
  if (decision.brake() != nullptr) {
    take(stages.brake(count));
  }
  if (decision.has_rollout) {
    take(stages.rollout(count));
  }
  if (variant == nullptr && decision.bounds.min == 0) {
    take(stages.zero(count));
  }
  take(stages.bounds(count, !occasion.is_pool));
  if (decision.frozen_until && (occasion.is_pool || !stages.is_parked())) {
    take(stages.freeze(count));
    decision.bounds.max = std::max(decision.bounds.max, count);
  }
  return recommended;
}

// 4. Record: what later steps have to know of this one.

void record_windows(WorkloadState& workload, const Decision& decision, std::optional<Replicas> recommended) {
  const Instant now = decision.time.steady;
  History& history = *workload.history;
  if (recommended) {
    history.add_to_scale_down_window(*recommended, now);
    workload.sound_recommendation = decision.faulty() ? workload.sound_recommendation : *recommended;
  }
  if (decision.pin) {
    history.add_to_scale_down_window(*decision.pin, now);
  }
  // Doubt about a signal must neither restart the scale-up window nor empty it.
  history.add_to_scale_up_window(std::max(recommended.value_or(0), workload.sound_recommendation), now);
  if (is_tripped(decision.breaker) && decision.policy->breaker.action == breaker::Action::webhook) {
    history.add_to_scale_down_window(workload.holds.advice.value_or(history.last_desired()), now);
  }
}

void record_holds(WorkloadState& workload, const Decision& decision, std::optional<Replicas> recommended) {
  HoldTimers& holds = workload.holds;
  const Replicas wanted =
      decision.as_variant() != nullptr ? decision.as_variant()->share.count : recommended.value_or(0);
  // A scale-down in several steps is one scale-down.
  const bool still_shrinking =
      decision.rolling_out() && std::max(wanted, decision.bounds.min) < workload.history->last_desired();
  if (decision.deferred()) {
    holds.deferred_since = holds.deferred_since.value_or(decision.time.steady);
  } else if (holds.deferred_since && !still_shrinking && decision.breaker == breaker::State::closed &&
             !decision.was_skipped()) {
    holds.deferred_since.reset();
  }
  holds.at_own_zero = decision.policy->write && decision.counts->current == 0 && !decision.paused &&
                      (holds.at_own_zero || decision.counts->desired == 0);
}

void compare_with_real_count(const WorkloadState& workload, Decision& decision) {
  const auto [current, desired, recommended] = *decision.counts;
  const Instant now = decision.time.steady;
  const ShadowTally last = workload.shadow ? *workload.shadow : ShadowTally{now, {desired}, {current}};
  decision.shadow = std::make_shared<const ShadowTally>(
      last.then(now, cycles_in_a_pause * decision.policy->interval, desired, current));
}

void record(WorkloadState& workload, const Decision& decision, std::optional<Replicas> recommended,
            Instant now) {
  record_windows(workload, decision, recommended);
  record_holds(workload, decision, recommended);
  workload.history->record_decision(decision.counts->desired, decision.time.steady);
  if (workload.writer && workload.counts && decision.change && decision.workload) {
    workload.writer->observe(decision, *workload.counts, now);
  }
  workload.counts = decision.counts;
}

bool applies_forecast(const Decision& decision) {
  const Decision* pool = decision.pool();
  const ScalingPolicy& policy = pool != nullptr ? *pool->policy : *decision.policy;
  return policy.forecast && policy.forecast->apply;
}

void shape_and_record(WorkloadState& workload, Decision& decision, const Occasion& occasion) {
  History& history = *workload.history;
  const Replicas current = history.current();
  if (decision.paused) {
    history.accept_current(decision.time.steady);
    decision.bounds = {std::min(decision.bounds.min, current), std::max(decision.bounds.max, current)};
  }
  const Replicas last_recommended = workload.counts ? workload.counts->recommended : history.last_desired();
  std::optional<Replicas> recommended = shape(decision, workload, occasion);
  // An instance that has been running for longer may know why the count is this high.
  if (occasion.joins_as_standby && !decision.pin && decision.steps.back().replicas < current) {
    history.accept_current(decision.time.steady);
    history.add_to_scale_down_window(current, decision.time.steady);
    recommended = shape(decision, workload, occasion);
  }
  // Two instances' forecasts differ a little, which must not show when this one takes over.
  if (occasion.stands_by && applies_forecast(decision)) {
    history.add_to_scale_down_window(current, decision.time.steady);
  }
  workload.claim = decision.budget ? std::optional(fit_into_budget(decision, workload)) : std::nullopt;
  const VariantShare* variant = decision.as_variant();
  decision.counts = Counts{current, decision.steps.back().replicas,
                           variant != nullptr ? variant->share.goal : recommended.value_or(last_recommended)};
  record(workload, decision, recommended, occasion.now);
}

std::shared_ptr<Decision> decide(TargetState& state, std::shared_ptr<Decision> decision,
                                 const Occasion& occasion) {
  if (state.share) {
    decision->role = state.share;
  }
  if (state.workload.history) {
    shape_and_record(state.workload, *decision, occasion);
  }
  if (decision->policy->shadow && decision->counts && !state.warming) {
    compare_with_real_count(state.workload, *decision);
  }
  state.workload.shadow = decision->shadow;
  decision->deferred_since = state.workload.holds.deferred_since;
  decision->changes_seen = state.changes_seen;
  state.faulty = decision->faulty();
  state.readings = decision;
  return decision;
}

}  // namespace

std::shared_ptr<Decision> step(std::shared_ptr<const ScalingPolicy> policy, TargetState& state,
                               const Observation& observation) {
  auto decision = std::make_shared<Decision>(observation.target, std::move(policy), observation.time);
  Readings& readings = *decision;
  fill_readings(readings, state, observation);
  if (state.workload.history) {
    compute_wants(state.workload, {observation, state.readings.get(), readings});
  }
  follow_forecast(state.forecast, readings, observation);
  state.share.reset();
  const Occasion occasion = occasion_of(observation, state, *readings.policy);
  return decide(state, std::move(decision), occasion);
}

Readings screen(std::shared_ptr<const ScalingPolicy> policy, TargetState& state,
                const Observation& observation) {
  Readings readings{.target = observation.target, .policy = std::move(policy), .time = observation.time};
  fill_readings(readings, state, observation);
  return readings;
}

std::shared_ptr<Decision> take_share(TargetState& state, Readings readings, const Observation& observation,
                                     std::shared_ptr<const VariantShare> share) {
  readings.breaker = share->pool->breaker;
  state.share = std::move(share);
  const Occasion occasion = occasion_of(observation, state, *readings.policy);
  return decide(state, std::make_shared<Decision>(std::move(readings)), occasion);
}

// The decision keeps its cycle's time, so the rate limits of that cycle still hold.
std::shared_ptr<Decision> revise(TargetState& state, const WorkloadUpdate& update, Instant now) {
  std::optional<History>& history = state.workload.history;
  std::optional<Readings> readings = history ? reread_workload(*state.readings, update) : std::nullopt;
  if (!readings) {
    return nullptr;
  }
  const Replicas last_desired = history->last_desired();
  note_count(state, *readings, readings->time.steady);
  if (history->last_desired() > last_desired) {
    state.workload.raised_to = history->last_desired();
  }
  follow_goals(*readings, *history);
  return decide(state, std::make_shared<Decision>(std::move(*readings)), {now});
}

}  // namespace trimtab::rules
