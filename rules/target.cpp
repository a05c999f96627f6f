#include "rules/target.h"

#include <algorithm>

#include "breaker/screen.h"
#include "rules/decide.h"

namespace trimtab::rules {
namespace {

/// More cycles than this between two decisions, and the process must have been paused.
constexpr int cycles_in_a_pause = 3;

breaker::Verdict judge(const Answer& answer, const Query& query, const TargetId& target) {
  if (const auto& failure = answer.failure()) {
    return tl::unexpected(*failure);
  }
  return breaker::judge(answer.values_for(target), query.screen);
}

Reading follow(const Reading* previous, breaker::Verdict verdict, bool repeated) {
  Reading reading{.verdict = std::move(verdict)};
  if (previous != nullptr) {
    reading.last_accepted = previous->last_accepted;
    reading.faults_seen = previous->faults_seen;
  }
  const bool counted = repeated && previous != nullptr && !previous->verdict;
  if (reading.verdict) {
    reading.last_accepted = *reading.verdict;
  } else if (!counted) {
    ++reading.faults_seen.at(static_cast<std::size_t>(reading.verdict.error().kind));
  }
  return reading;
}

const Reading* find_signal(const Decision* decision, const std::string& name) {
  if (decision == nullptr) {
    return nullptr;
  }
  const std::vector<Signal>& signals = decision->rule->signals;
  const auto found = std::ranges::find(signals, name, &Signal::name);
  return found == signals.end() ? nullptr
                                : &decision->signals[static_cast<std::size_t>(found - signals.begin())];
}

}  // namespace

Inputs::Inputs(std::shared_ptr<const Rule> for_rule, const Answers& answers)
    : rule(std::move(for_rule)), current(&answers(rule->current)) {
  for (const Signal& signal : rule->signals) {
    signals.push_back(&answers(signal.query));
  }
}

void Target::run_cycle(const TargetId& id, const Inputs& inputs, Moment now) {
  auto next = std::make_shared<Decision>(
      Decision{.target = id, .rule = inputs.rule, .time = now, .bounds = inputs.rule->bounds});
  read(*next, inputs);
  update_breaker(*next);
  next->breaker = breaker_.state();
  update_history(*next);
  if (history_) {
    conclude(*next, *history_);
  }
  decision_ = std::move(next);
}

void Target::read(Decision& next, const Inputs& inputs) const {
  const Rule& rule = *next.rule;
  const bool repeated = repeats(next.time);
  next.current = follow(decision_ ? &decision_->current : nullptr,
                        breaker::judge_count(judge(*inputs.current, rule.current, next.target)), repeated);
  next.signals.reserve(rule.signals.size());
  for (std::size_t index = 0; index < rule.signals.size(); ++index) {
    const Signal& signal = rule.signals[index];
    next.signals.push_back({follow(find_signal(decision_.get(), signal.name),
                                   judge(*inputs.signals[index], signal.query, next.target), repeated)});
  }
}

void Target::update_breaker(const Decision& next) {
  const Instant now = next.time.steady;
  if (repeats(next.time) && (decision_->faulty() || !next.faulty())) {
    return;
  }
  if (next.faulty()) {
    breaker_.record_fault(next.rule->breaker, now);
  } else {
    hold_after(breaker_.record_clean(next.rule->breaker, now), next);
  }
  if (decision_ && now - decision_->time.steady > cycles_in_a_pause * decision_->rule->interval) {
    hold_after(now - decision_->time.steady, next);
  }
}

// The window saw nothing of an outage, and rates read low just after one.
void Target::hold_after(Duration outage, const Decision& next) {
  const Duration window = next.rule->scale_down.window;
  const Instant now = next.time.steady;
  recovery_ends_ = std::min(std::max(recovery_ends_, now + outage), now + window);
}

void Target::update_history(Decision& next) {
  const Instant now = next.time.steady;
  if (const breaker::Verdict& count = next.current.verdict) {
    const auto current = static_cast<Replicas>(*count);
    next.change = (history_ ? *history_ : history_.emplace(current, now)).observe(current, now);
  }
  next.changes_seen = decision_ ? decision_->changes_seen : ChangeCounts{};
  if (next.change) {
    ++next.changes_seen[*next.change];
  }
  if (!history_) {
    return;
  }
  history_->advance(*next.rule, now);
  // Only trusted readings can show that a move has failed, and a held count must not fall.
  if (breaker_.state() == breaker::State::closed) {
    history_->expire_move(next.rule->settle, now);
  } else {
    history_->renew_move(now);
  }
}

void Target::conclude(Decision& next, History& history) const {
  const Rule& rule = *next.rule;
  for (std::size_t index = 0; index < rule.signals.size(); ++index) {
    if (SignalReading& reading = next.signals[index]; reading.verdict) {
      reading.wants = wanted_by(rule.signals[index], *reading.verdict, rule, history.standing());
    }
  }
  Outcome outcome = decide({rule, history, breaker_, next.signals, next.bounds, recovery_ends_, next.time});
  const Replicas earlier =
      decision_ && decision_->counts ? decision_->counts->recommended : history.standing();
  next.counts = Counts{history.current(), outcome.desired, outcome.recommended.value_or(earlier)};
  next.steps = std::move(outcome.steps);
  history.record(outcome.recommended, outcome.desired, next.time.steady);
}

}  // namespace trimtab::rules
