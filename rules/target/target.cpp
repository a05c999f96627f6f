#include "rules/target/target.h"

#include <algorithm>
#include <utility>

#include "core/names.h"
#include "rules/target/want.h"
#include "rules/target/workload_reading.h"

namespace trimtab::rules {
namespace {

/// More cycles than this between two decisions, and the process must have been paused.
constexpr int cycles_in_a_pause = 3;

std::optional<Replicas> ready_count(const Decision& decision) {
  const Reading* ready = decision.find_check(fact::ready);
  if (ready == nullptr || ready->is_fault()) {
    return std::nullopt;
  }
  return static_cast<Replicas>(ready->verdict.value_or(0));
}

/// After a change to the annotations.
void follow_goals(Decision& next, const History& history) {
  for (std::size_t index = 0; index < next.signals.size(); ++index) {
    const Signal& signal = next.rule->signals[index];
    if (SignalReading& reading = next.signals[index];
        std::exchange(reading.goal, next.goal_of(signal)) != next.goal_of(signal)) {
      reading.want =
          wanted_by(signal, reading, *next.rule, {history.current(), history.standing(), ready_count(next)});
    }
  }
}

void observe_count(Decision& next, History& history, Instant moved_at, Author author) {
  next.change =
      history.observe(static_cast<Replicas>(*next.current.verdict), next.time.steady, moved_at, author);
  if (next.change) {
    ++next.changes_seen[*next.change];
  }
}

}  // namespace

void Target::run_cycle(const TargetId& id, const Inputs& inputs, Mode mode, const Context& context) {
  settle(read(id, inputs, mode, context));
}

Decision Target::read(const TargetId& id, const Inputs& inputs, Mode mode, const Context& context) {
  Decision next{.target = id, .rule = inputs.rule(), .time = inputs.now()};
  const Screening::Cycle cycle{inputs, decision_.get(), next, context};
  read_workload(next, decision_.get(), inputs.watched());
  forget_other_workload(next);
  Screening::read_current(cycle);
  observe(next, mode);
  // What a refill decided was never published, so it is no ground for a count below the workload's.
  if (std::exchange(mode_, mode) == Mode::refill && history_ && history_->standing() < history_->current()) {
    history_->stand_at_current(next.time.steady);
  }
  if (decision_ && decision_->pool && !next.rule->member_of) {
    keep_for_a_window(next.time.steady);
  }
  if (history_ && context.variants != nullptr && context.variants->move_failed) {
    history_->fail_move();
  }
  screening_.read_rest(cycle, history());
  update_breaker(next);
  next.breaker = breaker_.state();
  if (history_) {
    prepare(cycle, *history_);
  }
  return next;
}

void Target::settle(Decision next) {
  if (history_) {
    conclude(next, *history_, next.time.steady);
  }
  if (writing_ && next.rule->write) {
    writing_->begin_cycle();
    next.write = decision_->write;
  }
  if (mode_ == Mode::refill) {
    next.changes_seen = {};
    next.for_each_reading([](Reading& reading) { reading.faults_seen = {}; });
  }
  decision_ = std::make_shared<const Decision>(std::move(next));
}

void Target::keep_for_a_window(Instant now) {
  if (history_) {
    history_->add_to_scale_down_window(history_->standing(), now);
  }
}

void Target::allot(std::vector<Share> shares) {
  auto amended = std::make_shared<Decision>(*decision_);
  amended->shares = std::move(shares);
  decision_ = std::move(amended);
}

// The decision keeps its cycle's time, so the rate limits of that cycle still hold.
void Target::notice(const WorkloadCache& watched, Instant now) {
  std::optional<Decision> next = history_ && decision_ ? reread_workload(*decision_, watched) : std::nullopt;
  if (!next) {
    return;
  }
  const Replicas standing = history_->standing();
  observe_count(*next, *history_, next->time.steady, author_of(*next));
  if (history_->standing() > standing) {
    raised_to_ = history_->standing();
  }
  follow_goals(*next, *history_);
  conclude(*next, *history_, now);
  decision_ = std::make_shared<const Decision>(std::move(*next));
}

void Target::conclude(Decision& next, History& history, Instant now) {
  const Replicas current = history.current();
  if (next.paused) {
    history.stand_at_current(next.time.steady);
    next.bounds = {std::min(next.bounds.min, current), std::max(next.bounds.max, current)};
  }
  Outcome outcome = decide({next, history, breaker_, holds_});
  const std::optional<Counts> earlier = decision_ ? decision_->counts : std::nullopt;
  const Replicas last_recommended = earlier ? earlier->recommended : history.standing();
  next.counts = Counts{current, outcome.desired,
                       next.pool ? next.share.goal : outcome.recommended.value_or(last_recommended)};
  next.steps = std::move(outcome.steps);
  record(next, outcome, history);
  next.deferred_since = holds_.deferred_since;
  holds_.at_own_zero =
      next.rule->write && current == 0 && !next.paused && (holds_.at_own_zero || outcome.desired == 0);
  if (writing_ && earlier && next.change && next.workload) {
    writing_->observe(next, *earlier, now);
  }
}

std::optional<Replicas> Target::plan_write(const WritePlanner::Surroundings& surroundings) {
  if (!writing_) {
    writing_ = std::make_unique<WritePlanner>();
    if (surroundings.leadership.role == Leadership::Role::standby && decision_->action() == Action::down) {
      defer_to_leader(surroundings.now);
    }
  }
  const std::optional<Replicas> count = writing_->plan(*decision_, surroundings);
  // Beside its own HPA, the move may yet be made.
  if (history_ && writing_->blocked() && own_hpa(*decision_) == nullptr) {
    history_->fail_move();
  }
  if (!decision_->write || *decision_->write != writing_->status()) {
    auto amended = std::make_shared<Decision>(*decision_);
    amended->write = std::make_shared<const WriteStatus>(writing_->status());
    decision_ = std::move(amended);
  }
  return count;
}

/// An instance that has been running for longer may know why the count is this high.
void Target::defer_to_leader(Instant now) {
  Decision next = *decision_;
  next.change.reset();
  history_->stand_at_current(next.time.steady);
  history_->add_to_scale_down_window(history_->current(), next.time.steady);
  conclude(next, *history_, now);
  decision_ = std::make_shared<const Decision>(std::move(next));
}

Author Target::author_of(const Decision& next) const {
  return writing_ && decision_->counts ? writing_->author_of(next, *decision_->counts) : Author::other;
}

void Target::end_write(const WriteResult& result) {
  if (writing_) {
    writing_->end(result);
  }
}

/// After a reload, a target's name can stand for another workload, whose count has another past.
void Target::forget_other_workload(const Decision& next) {
  const WorkloadFacts* before = decision_ ? decision_->workload.get() : nullptr;
  if (before != nullptr && next.workload &&
      (before->object.kind != next.workload->object.kind ||
       before->object.name != next.workload->object.name)) {
    history_.reset();
    writing_.reset();
    raised_to_.reset();
  }
}

void Target::advise(std::optional<Replicas> advice) {
  holds_.advice = breaker_.tripped() ? advice : std::nullopt;
}

void Target::observe(Decision& next, Mode mode) {
  const Instant now = next.time.steady;
  next.changes_seen = decision_ ? decision_->changes_seen : ChangeCounts{};
  // In a cycle that is run again, the same count is no sign that the first run's move was applied.
  const bool seen = decision_ && decision_->time.steady == now &&
                    decision_->current.verdict.value_or(-1) == next.current.verdict;
  if (!next.current.verdict || (seen && history_)) {
    return;
  }
  History& history =
      history_ ? *history_ : history_.emplace(static_cast<Replicas>(*next.current.verdict), now);
  // A move is made in the cycle before the one that shows it.
  observe_count(next, history, now - next.rule->interval,
                mode == Mode::live ? author_of(next) : Author::other);
  if (mode == Mode::refill) {
    history.stand_at_current(now);
  }
  // The leader has had a whole cycle.
  if (writing_ && writing_->status().state == WriteState::standby && decision_->time.steady != now &&
      own_hpa(*decision_) == nullptr) {
    history.fail_move();
  }
  if (next.rule->write && history.current() == 0 && next.workload &&
      next.workload->manager == field_manager) {
    holds_.at_own_zero = true;
  }
}

void Target::update_breaker(const Decision& next) {
  const Instant now = next.time.steady;
  if (decision_ && decision_->time.steady == now && (decision_->faulty() || !next.faulty())) {
    return;
  }
  if (const FaultSet faults = next.faults(); faults.any()) {
    breaker_.record_faults(faults, next.rule->breaker, now);
  } else {
    hold_after(breaker_.record_clean(next.rule->breaker, now), next);
  }
  if (decision_ && now - decision_->time.steady > cycles_in_a_pause * decision_->rule->interval) {
    hold_after(now - decision_->time.steady, next);
  }
  advise(holds_.advice);
}

// The window saw nothing of an outage, and rates read low just after one.
void Target::hold_after(Duration outage, const Decision& next) {
  const Instant now = next.time.steady;
  holds_.recovery_ends =
      std::min(std::max(holds_.recovery_ends, now + outage), now + next.rule->scale_down.window);
}

/// Brings the memory up to this cycle's readings.
void Target::prepare(const Screening::Cycle& cycle, History& history) {
  Decision& next = cycle.next;
  const Rule& rule = *next.rule;
  if (const auto raised = std::exchange(raised_to_, std::nullopt)) {
    history.add_to_scale_down_window(*raised, next.time.steady);
  }
  history.advance(rule, next.time.steady);
  // Only trusted readings can show that a move has failed, and a held count must not fall.
  if (breaker_.state() == breaker::State::closed) {
    history.expire_move(rule.settle, next.time.steady);
  } else {
    history.renew_move(next.time.steady);
  }
  const Sizes sizes{history.current(), history.standing(), ready_count(next), cycle.context.variants};
  for (std::size_t index = 0; index < rule.signals.size(); ++index) {
    next.signals[index].want = wanted_by(rule.signals[index], next.signals[index], rule, sizes);
  }
  if (const Activity activity = activity_of(next); activity == Activity::busy) {
    holds_.idle_for.reset();
  } else if (activity == Activity::idle) {
    holds_.idle_for = holds_.idle_for ? *holds_.idle_for + cycle.elapsed() : Duration::zero();
  }
}

void Target::record(const Decision& next, const Outcome& outcome, History& history) {
  const Instant now = next.time.steady;
  if (outcome.recommended) {
    history.add_to_scale_down_window(*outcome.recommended, now);
    whole_recommendation_ = next.faulty() ? whole_recommendation_ : *outcome.recommended;
  }
  // Doubt about a signal must neither restart the scale-up window nor empty it.
  history.add_to_scale_up_window(std::max(outcome.recommended.value_or(0), whole_recommendation_), now);
  if (breaker_.tripped() && next.rule->breaker.action == breaker::Action::webhook) {
    history.add_to_scale_down_window(holds_.advice.value_or(history.standing()), now);
  }
  // A fall in several steps is one fall.
  const bool still_falling =
      next.value_of(fact::rollout).value_or(0) != 0 &&
      std::max(outcome.recommended.value_or(next.share.count), next.bounds.min) < history.standing();
  if (next.deferred()) {
    holds_.deferred_since = holds_.deferred_since.value_or(now);
  } else if (!still_falling && next.breaker == breaker::State::closed) {
    holds_.deferred_since.reset();
  }
  history.record_decision(outcome.desired, now);
}

}  // namespace trimtab::rules
