#include "rules/target/facts.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "rules/target/recommendation.h"

namespace trimtab::rules {
namespace {

void take_workload(Readings& next, const WorkloadObservation& observed, const Readings* earlier) {
  next.watched = true;
  next.workload = observed.facts;
  if (earlier != nullptr) {
    next.workload = next.workload ? next.workload : earlier->workload;
    next.annotations = earlier->annotations;
  }
  if (next.workload &&
      (earlier == nullptr || earlier->workload != next.workload || earlier->policy != next.policy)) {
    const Annotations last = next.annotations ? *next.annotations : Annotations{};
    if (Annotations read =
            read_annotations(next.workload->annotations, *next.policy, observed.state_key, last);
        read != last) {
      next.annotations = std::make_shared<const Annotations>(std::move(read));
    }
  }
  next.paused = next.annotations && next.annotations->paused_until > next.time.wall;
  const Pin* pin = next.annotations && !next.paused ? next.annotations->pin_at(next.time.wall) : nullptr;
  next.pin = pin != nullptr ? pin->count : std::nullopt;
}

/// One that cannot be read keeps its last value.
std::optional<Replicas> read_bound(const Screening& screening, std::string_view name,
                                   const Verdict& verdict) {
  const Reading& reading = screening.next.checks.emplace_back(
      make_reading(name, breaker::judge_count(verdict), ReadingStatus::covered));
  const Reading* earlier = screening.previous != nullptr ? screening.previous->find_check(name) : nullptr;
  const std::optional<double> last = earlier != nullptr ? earlier->last_accepted : std::nullopt;
  const std::optional<double> value = reading.verdict ? std::optional(*reading.verdict) : last;
  return value ? std::optional(static_cast<Replicas>(*value)) : std::nullopt;
}

void count_fault(Reading& reading) {
  FaultCounts counts = reading.faults_seen ? *reading.faults_seen : FaultCounts{};
  ++counts.at(static_cast<std::size_t>(reading.verdict.error().kind));
  reading.faults_seen = std::make_shared<const FaultCounts>(counts);
}

void believe(Reading& reading, double value) {
  reading.verdict = value;
  reading.status = ReadingStatus::believed;
  reading.last_accepted = value;
}

}  // namespace

Duration Screening::elapsed() const {
  const Duration interval = next.policy->interval;
  return previous == nullptr ? interval : std::min(next.time.steady - previous->time.steady, interval);
}

const SignalReading* Screening::earlier_signal(std::string_view name) const {
  if (previous == nullptr) {
    return nullptr;
  }
  const auto found = std::ranges::find(previous->signals, name, &Reading::name);
  return found == previous->signals.end() ? nullptr : &*found;
}

void Screening::follow(Reading& reading, const Reading* earlier) const {
  if (earlier != nullptr) {
    reading.last_accepted = earlier->last_accepted;
    reading.faults_seen = earlier->faults_seen;
  }
  const bool counted = observation.source == CountSource::warm_start ||
                       (earlier != nullptr && earlier->is_fault() && elapsed() == Duration::zero());
  if (reading.verdict) {
    reading.last_accepted = *reading.verdict;
  } else if (reading.is_fault()) {
    if (!counted) {
      count_fault(reading);
    }
    reading.faulty_since = earlier != nullptr && earlier->is_fault()
                               ? earlier->faulty_since
                               : std::chrono::time_point_cast<ShortTime::duration>(next.time.wall);
  }
}

bool is_another_workload(const Observation& observation, const Readings* previous) {
  if (previous == nullptr || !previous->workload || !observation.workload || !observation.workload->facts) {
    return false;
  }
  const Workload& before = previous->workload->object;
  const Workload& now = observation.workload->facts->object;
  return before.kind != now.kind || before.name != now.name;
}

void read_workload(const Screening& screening, const Readings* earlier) {
  const Observation& observation = screening.observation;
  Readings& next = screening.next;
  if (observation.workload) {
    take_workload(next, *observation.workload, earlier);
    // The annotations are today's. That a pin was in force in the past shows only in the count.
    next.paused = next.paused && observation.source == CountSource::live;
    const bool was_pinned =
        observation.source == CountSource::warm_start && next.pin && observation.current == *next.pin;
    next.pin = observation.source == CountSource::live || was_pinned ? next.pin : std::nullopt;
  }
  next.frozen_until = observation.frozen_until;
  if (observation.state && *observation.state) {
    next.state = std::optional(**observation.state);
  } else if (observation.state && earlier != nullptr) {
    next.state = earlier->state;
  }
}

void read_current(const Screening& screening) {
  screening.next.current = make_reading(fact::current, breaker::judge_count(screening.observation.current));
  screening.follow(screening.next.current,
                   screening.previous != nullptr ? &screening.previous->current : nullptr);
}

void read_checks(const Screening& screening) {
  const Observation& observation = screening.observation;
  std::vector<Reading>& checks = screening.next.checks;
  if (observation.ready) {
    checks.push_back(make_reading(fact::ready, breaker::judge_count(*observation.ready)));
  }
  if (observation.rollout) {
    screening.next.has_rollout = true;
    checks.push_back(make_reading(fact::rollout, *observation.rollout));
  }
  if (observation.activity && screening.next.allows_zero()) {
    checks.emplace_back(make_reading(fact::activity, *observation.activity)).is_about_load = true;
  }
  if (observation.state) {
    const TextVerdict& state = *observation.state;
    checks.push_back(make_reading(fact::state, state ? Verdict(1) : tl::unexpected(state.error()),
                                  ReadingStatus::covered));
  }
  BoundsOverride& bounds = screening.next.queried_bounds;
  if (observation.min_from) {
    bounds.min = read_bound(screening, fact::min_from,
                            observation.min_from->and_then([](double value) { return std::ceil(value); }));
  }
  if (observation.max_from) {
    bounds.max = read_bound(screening, fact::max_from,
                            observation.max_from->and_then([](double value) { return std::floor(value); }));
  }
  if (observation.budget_max_from) {
    checks.push_back(
        make_reading(fact::budget_max_from, *observation.budget_max_from, ReadingStatus::covered));
  }
  if (const auto* pool = std::get_if<OfPool>(&observation.role)) {
    for (const auto& [name, verdict] : pool->variants) {
      checks.push_back(make_reading(name, verdict));
    }
  }
}

void read_bounds(const Screening& screening, const History* history) {
  const auto& [observation, previous, next] = screening;
  const auto& at_least = next.policy->at_least;
  if (const std::optional<double> source = observation.at_least_source; at_least && source) {
    next.at_least = std::optional(Floor{round_up(*source * at_least->ratio * next.policy->unit()), source});
  } else if (at_least && history != nullptr && observation.source == CountSource::live &&
             at_least->source_for(next.target) != next.target) {
    const bool had_one = previous != nullptr && previous->at_least;
    next.at_least = std::optional(Floor{had_one ? previous->at_least->count : history->last_desired()});
  }
  next.bounds = next.bounds_in_force(observation.scheduled);
  next.budget = observation.budget;
  if (const auto* pool = std::get_if<OfPool>(&observation.role)) {
    const auto within = [pool](Replicas count) {
      return std::clamp(count, pool->least.as_count(), pool->most.as_count());
    };
    next.bounds = {within(next.bounds.min), within(next.bounds.max)};
  }
}

Pods assess_pods(const Readings& readings, const History* history,
                 std::optional<Instant>& last_without_pods) {
  const Instant now = readings.time.steady;
  if (history != nullptr &&
      (history->current() == 0 || (history->last_desired() == 0 && !readings.policy->shadow))) {
    last_without_pods = now;
    return Pods::none;
  }
  if (!last_without_pods || history == nullptr) {
    return Pods::running;
  }
  const Reading* ready = readings.find_check(fact::ready);
  if (ready != nullptr && (ready->verdict == 0.0 || has_no_data(ready->verdict))) {
    last_without_pods = now;
  }
  // A pod that is ready still has to be scraped a few times before a rate has a value.
  if (now - *last_without_pods > std::max(readings.policy->settle, readings.policy->idle_after)) {
    last_without_pods.reset();
    return Pods::running;
  }
  return Pods::starting;
}

void excuse_checks(const Screening& screening, Pods pods) {
  for (Reading& check : screening.next.checks) {
    const bool goes_with_the_pods = check.name == fact::ready || check.name == fact::rollout;
    const bool cannot_wake = check.name == fact::activity && screening.next.bounds.max == 0;
    if (pods != Pods::running && has_no_data(check.verdict) && (goes_with_the_pods || cannot_wake)) {
      check.status = ReadingStatus::absent;
    }
    screening.follow(check,
                     screening.previous != nullptr ? screening.previous->find_check(check.name) : nullptr);
  }
}

std::optional<Readings> reread_workload(const Readings& last, const WorkloadUpdate& update) {
  if (!last.workload) {
    return std::nullopt;
  }
  Readings next = last;
  take_workload(next, update.workload, &last);
  believe(next.current, update.current);
  for (Reading& check : next.checks) {
    if (check.name == fact::rollout && update.rolling_out) {
      believe(check, *update.rolling_out ? 1 : 0);
    } else if (check.name == fact::state && update.state) {
      next.state = update.state;
      believe(check, 1);
    }
  }
  if (last.current.verdict == *next.current.verdict && next.annotations == last.annotations &&
      next.state == last.state && next.value_of(fact::rollout) == last.value_of(fact::rollout) &&
      next.workload->autoscalers == last.workload->autoscalers) {
    return std::nullopt;
  }
  next.bounds = next.bounds_in_force(next.policy->bounds.scheduled(next.time.wall));
  next.budget = update.budget;
  return next;
}

}  // namespace trimtab::rules
