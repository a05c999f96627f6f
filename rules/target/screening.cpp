#include "rules/target/screening.h"

#include <algorithm>

#include <fmt/core.h>

#include "rules/target/want.h"

namespace trimtab::rules {
namespace {

using breaker::JumpDetector;
using Cycle = Screening::Cycle;

bool is_kind(const Verdict& verdict, FaultKind kind) {
  return !verdict && verdict.error().kind == kind;
}

bool has_no_data(const Verdict& verdict) {
  return is_kind(verdict, FaultKind::empty) || is_kind(verdict, FaultKind::nan);
}

Reading make_reading(std::string_view name, Verdict verdict,
                     ReadingStatus use_of_fault = ReadingStatus::faulty) {
  const ReadingStatus use = verdict ? ReadingStatus::believed : use_of_fault;
  return {name, std::move(verdict), use};
}

const SignalReading* earlier_signal(const Cycle& cycle, std::string_view name) {
  if (cycle.previous == nullptr) {
    return nullptr;
  }
  const auto found = std::ranges::find(cycle.previous->signals, name, &Reading::name);
  return found == cycle.previous->signals.end() ? nullptr : &*found;
}

/// Carries on the last accepted value and the counts of faults.
void follow(Reading& reading, const Reading* earlier, const Cycle& cycle) {
  if (earlier != nullptr) {
    reading.last_accepted = earlier->last_accepted;
    reading.faults_seen = earlier->faults_seen;
  }
  const bool counted = earlier != nullptr && earlier->is_fault() && cycle.elapsed() == Duration::zero();
  if (reading.verdict) {
    reading.last_accepted = *reading.verdict;
  } else if (reading.is_fault() && !counted) {
    ++reading.faults_seen.at(static_cast<std::size_t>(reading.verdict.error().kind));
  }
}

Verdict measure(const Cycle& cycle, const Query& query) {
  return cycle.inputs.measure(query, cycle.next.target).verdict;
}

void read_state(const Cycle& cycle, const Query& query) {
  auto state = cycle.inputs.text(query, cycle.next.target);
  cycle.next.checks.push_back(
      make_reading(fact::state, state.map([](const std::string&) { return 1.0; }), ReadingStatus::covered));
  if (state) {
    cycle.next.state = std::move(*state);
  } else if (cycle.previous != nullptr) {
    cycle.next.state = cycle.previous->state;
  }
}

void read_checks(const Cycle& cycle) {
  const Rule& rule = *cycle.next.rule;
  std::vector<Reading>& checks = cycle.next.checks;
  if (rule.ready) {
    checks.push_back(make_reading(fact::ready, breaker::judge_count(measure(cycle, *rule.ready))));
  }
  if (rule.rollout) {
    checks.push_back(make_reading(fact::rollout, measure(cycle, *rule.rollout)));
  }
  if (rule.activity && cycle.next.allows_zero()) {
    checks.push_back(make_reading(fact::activity, measure(cycle, *rule.activity)));
  }
  if (rule.state) {
    read_state(cycle, *rule.state);
  }
  for (const Guard& guard : rule.guards) {
    Verdict verdict = breaker::judge_guard(measure(cycle, guard.query), guard.bounds);
    const ReadingStatus use = has_no_data(verdict) ? ReadingStatus::absent : ReadingStatus::faulty;
    checks.push_back(make_reading(guard.name, std::move(verdict), use));
  }
  if (cycle.context.variants != nullptr) {
    std::ranges::copy(cycle.context.variants->readings, std::back_inserter(checks));
  }
}

void read_bounds(const Cycle& cycle, const History* history) {
  Decision& next = cycle.next;
  const auto& at_least = next.rule->at_least;
  if (const std::optional<double> source = cycle.context.source; at_least && source) {
    next.at_least = {round_up(*source * at_least->ratio * next.rule->unit()), source};
  } else if (at_least && history != nullptr && cycle.inputs.watched().tense == Tense::present &&
             at_least->source_for(next.target) != next.target) {
    const bool had_one = cycle.previous != nullptr && cycle.previous->at_least;
    next.at_least = {had_one ? cycle.previous->at_least->count : history->standing()};
  }
  next.bounds = next.bounds_in_force(cycle.inputs.scheduled_bounds());
  if (const FromVariants* variants = cycle.context.variants) {
    const auto [min, max] = variants->range;
    next.bounds = {std::clamp(next.bounds.min, min, max), std::clamp(next.bounds.max, min, max)};
  }
}

/// At zero, silence is harmless only if something else would tell of work, or if nothing could wake it.
bool may_be_silent_at_zero(const Decision& decision, const Signal& signal) {
  if (decision.bounds.max == 0 || decision.bounds.min > 0 || decision.value_of(fact::activity)) {
    return true;
  }
  const bool comes_from_pods =
      signal.pods_per_replica || signal.saturation || signal.kind == Signal::Kind::level;
  return !decision.rule->activity && comes_from_pods &&
         std::ranges::any_of(decision.signals,
                             [](const Reading& other) { return other.verdict.has_value(); });
}

void take_measurement(SignalReading& reading, const breaker::Measurement& measured) {
  reading.value = measured.verdict ? std::optional(*measured.verdict) : std::nullopt;
  reading.pods = static_cast<std::uint32_t>(measured.pods);
}

void use_fallback(const Cycle& cycle, const Signal& signal, SignalReading& reading) {
  if (const auto* value = std::get_if<double>(&signal.fallback)) {
    take_measurement(reading, {*value});
  } else if (const auto* query = std::get_if<Query>(&signal.fallback)) {
    const auto measured =
        cycle.inputs.measure(*query, cycle.next.target, signal.pods_per_replica.has_value());
    take_measurement(reading, measured);
    if (measured.verdict) {
      reading.use = ReadingStatus::covered;
    } else {
      reading.verdict.error().detail += "; its fallback: " + measured.verdict.error().detail;
    }
  }
}

std::optional<JumpDetector::Sample> jump_sample(const Cycle& cycle, const Signal& signal,
                                                const SignalReading& reading, const History* history) {
  if (!reading.value || reading.use == ReadingStatus::faulty) {
    return std::nullopt;
  }
  std::optional<double> carried;
  if (history != nullptr) {
    const auto per_replica = signal.per_replica(reading.goal);
    carried = per_replica ? *per_replica *
                                cycle.next.rule->in_units(std::max(history->standing(), history->current()))
                          : reading.goal;
  }
  return JumpDetector::Sample{*reading.value, carried, cycle.next.time.steady, cycle.elapsed(),
                              cycle.next.rule->scale_down.window};
}

void reject_jump(SignalReading& reading, Fault jump) {
  if (!reading.verdict) {
    jump.detail = fmt::format("{}; its fallback: {}", reading.verdict.error().detail, jump.detail);
  }
  reading.verdict = tl::unexpected(std::move(jump));
  reading.use = ReadingStatus::faulty;
  reading.value.reset();
}

}  // namespace

Duration Cycle::elapsed() const {
  const Duration interval = next.rule->interval;
  return previous == nullptr ? interval : std::min(next.time.steady - previous->time.steady, interval);
}

void Screening::read_current(const Cycle& cycle) {
  cycle.next.current =
      make_reading(fact::current, breaker::judge_count(measure(cycle, cycle.next.rule->current)));
  follow(cycle.next.current, cycle.previous != nullptr ? &cycle.previous->current : nullptr, cycle);
}

void Screening::read_rest(const Cycle& cycle, const History* history) {
  Decision& next = cycle.next;
  read_checks(cycle);
  read_bounds(cycle, history);
  const Pods pods = assess_pods(cycle, history);
  for (Reading& check : next.checks) {
    const bool goes_with_the_pods = check.name == fact::ready || check.name == fact::rollout;
    const bool cannot_wake = check.name == fact::activity && next.bounds.max == 0;
    if (pods != Pods::running && has_no_data(check.verdict) && (goes_with_the_pods || cannot_wake)) {
      check.use = ReadingStatus::absent;
    }
    follow(check, cycle.previous != nullptr ? cycle.previous->find_check(check.name) : nullptr, cycle);
  }
  match_detectors(cycle);
  read_signals(cycle, history, pods);
}

Screening::Pods Screening::assess_pods(const Cycle& cycle, const History* history) {
  const Instant now = cycle.next.time.steady;
  const Rule& rule = *cycle.next.rule;
  if (history != nullptr && (history->current() == 0 || history->standing() == 0)) {
    last_without_pods_ = now;
    return Pods::none;
  }
  if (!last_without_pods_ || history == nullptr) {
    return Pods::running;
  }
  const Reading* ready = cycle.next.find_check(fact::ready);
  if (ready != nullptr && (ready->verdict == 0.0 || has_no_data(ready->verdict))) {
    last_without_pods_ = now;
  }
  // A pod that is ready still has to be scraped a few times before a rate has a value.
  if (now - *last_without_pods_ > std::max(rule.settle, rule.idle_after)) {
    last_without_pods_.reset();
    return Pods::running;
  }
  return Pods::starting;
}

void Screening::match_detectors(const Cycle& cycle) {
  if (cycle.previous != nullptr && cycle.previous->rule == cycle.next.rule) {
    return;
  }
  decltype(detectors_) matched;
  for (const Signal& signal : cycle.next.rule->signals) {
    const SignalReading* earlier = earlier_signal(cycle, signal.name);
    matched.push_back(earlier == nullptr
                          ? JumpDetector()
                          : detectors_[static_cast<std::size_t>(earlier - cycle.previous->signals.data())]);
  }
  detectors_ = std::move(matched);
}

void Screening::read_signals(const Cycle& cycle, const History* history, Pods pods) {
  Decision& next = cycle.next;
  const std::vector<Signal>& signals = next.rule->signals;
  next.signals.reserve(signals.size());
  for (const Signal& signal : signals) {
    const auto measured =
        cycle.inputs.measure(signal.query, next.target, signal.pods_per_replica.has_value());
    SignalReading& reading =
        next.signals.emplace_back(SignalReading{make_reading(signal.name, measured.verdict)});
    reading.goal = next.goal_of(signal);
    take_measurement(reading, measured);
  }
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const Signal& signal = signals[index];
    SignalReading& reading = next.signals[index];
    const SignalReading* earlier = earlier_signal(cycle, signal.name);
    reading.seen = !signal.optional || (earlier != nullptr && earlier->seen) ||
                   !cycle.inputs.values(signal.query, next.target).empty();
    // Once it has reported from running pods, it has no excuse for stopping.
    const bool yet_to_report =
        pods == Pods::starting && (history->standing() <= next.rule->one_replica() ||
                                   (earlier != nullptr && earlier->use == ReadingStatus::absent));
    const bool expected = yet_to_report || (pods == Pods::none && may_be_silent_at_zero(next, signal));
    if ((!reading.seen && is_kind(reading.verdict, FaultKind::empty)) ||
        (expected && has_no_data(reading.verdict))) {
      reading.use = ReadingStatus::absent;
    } else if (!reading.verdict) {
      use_fallback(cycle, signal, reading);
    }
  }
  check_jumps(cycle, history, pods);
  for (SignalReading& reading : next.signals) {
    follow(reading, earlier_signal(cycle, reading.name), cycle);
  }
}

void Screening::check_jumps(const Cycle& cycle, const History* history, Pods pods) {
  Decision& next = cycle.next;
  const std::vector<Signal>& signals = next.rule->signals;
  const auto sample_of = [&](std::size_t index) {
    return jump_sample(cycle, signals[index], next.signals[index], history);
  };
  SmallVector<std::optional<Direction>, 8> directions(signals.size());
  for (std::size_t index = 0; index < signals.size(); ++index) {
    detectors_[index].advance(next.time.steady, next.rule->interval);
    if (const auto sample = sample_of(index)) {
      directions[index] = detectors_[index].direction(*sample, signals[index].jump);
    }
  }
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const auto sample = sample_of(index);
    if (!sample) {
      continue;
    }
    SignalReading& reading = next.signals[index];
    const SignalReading* earlier = earlier_signal(cycle, reading.name);
    // Under an HPA, a pod goes on running while zero is desired.
    const bool waking =
        (pods == Pods::none && history->current() == 0) ||
        (pods == Pods::starting && earlier != nullptr && earlier->use == ReadingStatus::absent);
    const bool seconded = directions[index] && std::ranges::count(directions, directions[index]) > 1;
    if (waking || seconded) {
      detectors_[index].accept(*sample);
    } else if (auto verdict = detectors_[index].judge(*sample, signals[index].jump); !verdict) {
      reject_jump(reading, std::move(verdict.error()));
    }
  }
}

}  // namespace trimtab::rules
