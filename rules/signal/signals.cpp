#include "rules/signal/signals.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "rules/signal/feedback.h"
#include "rules/target/recommendation.h"

namespace trimtab::rules {
namespace {

using breaker::JumpDetector;

void match_memories(const Screening& screening, SignalMemories& memories) {
  const Readings* previous = screening.previous;
  if (previous != nullptr && previous->policy == screening.next.policy) {
    return;
  }
  SignalMemories matched;
  for (const Signal& signal : screening.next.policy->signals) {
    const SignalReading* earlier = screening.earlier_signal(signal.name);
    matched.push_back(
        previous == nullptr || earlier == nullptr
            ? SignalMemory()
            : std::move(memories[static_cast<std::size_t>(earlier - previous->signals.data())]));
  }
  memories = std::move(matched);
}

/// At zero, silence is harmless only if something else would tell of work, or if nothing could wake it.
bool may_be_silent_at_zero(const Readings& readings, const Signal& signal) {
  if (readings.bounds.max == 0 || readings.bounds.min > 0 || readings.value_of(fact::activity)) {
    return true;
  }
  const bool comes_from_pods = signal.pods_per_replica || signal.saturation || signal.is_level();
  return !readings.policy->activity && comes_from_pods &&
         std::ranges::any_of(readings.signals,
                             [](const Reading& other) { return other.verdict.has_value(); });
}

void take_measurement(SignalReading& reading, const breaker::Measurement& measured) {
  reading.value = measured.verdict ? std::optional(*measured.verdict) : std::nullopt;
  reading.pods = static_cast<std::uint32_t>(measured.pods);
}

void use_fallback(const Signal& signal, const SignalObservation& observed, SignalReading& reading) {
  if (const auto* value = std::get_if<double>(&signal.fallback)) {
    take_measurement(reading, {*value});
  } else if (const auto& measured = observed.fallback) {
    take_measurement(reading, *measured);
    if (measured->verdict) {
      reading.status = ReadingStatus::covered;
    } else {
      reading.verdict.error().detail += "; its fallback: " + measured->verdict.error().detail;
    }
  }
}

/// The value that so many replicas are good for.
double carried_by(Replicas count, const Screening& screening, std::size_t index, const SignalMemory& memory) {
  const ScalingPolicy& policy = *screening.next.policy;
  const Signal& signal = policy.signals[index];
  const double goal = screening.next.signals[index].goal;
  if (const auto* backlog = std::get_if<Backlog>(&signal.kind)) {
    const double throughput =
        backlog->throughput.value_or(memory.feedback ? memory.feedback->queue.throughput() : 0);
    return throughput * policy.in_units(count) * to_seconds(backlog->drain);
  }
  const auto per_replica = signal.per_replica(goal);
  return per_replica ? *per_replica * policy.in_units(count) : goal;
}

/// A partial total that is more than the replicas carry is a lower bound on the load, unless it jumps.
void use_lower_bound(const Screening& screening, std::size_t index, const History* history,
                     const SignalMemory& memory) {
  SignalReading& reading = screening.next.signals[index];
  const auto& partial = screening.observation.signals[index].at_least;
  const bool is_of_use =
      partial && partial->verdict && history != nullptr && reading.status == ReadingStatus::faulty &&
      *partial->verdict >
          std::max(reading.value.value_or(0), carried_by(history->last_desired(), screening, index, memory));
  if (is_of_use) {
    take_measurement(reading, *partial);
    reading.is_lower_bound = true;
  }
}

/// Finds the signal absent where that is to be expected, and otherwise turns to its fallback.
void handle_gap(const Screening& screening, std::size_t index, const History* history, Pods pods) {
  Readings& next = screening.next;
  const Signal& signal = next.policy->signals[index];
  const SignalObservation& observed = screening.observation.signals[index];
  SignalReading& reading = next.signals[index];
  const SignalReading* earlier = screening.earlier_signal(signal.name);
  reading.seen = !signal.optional || (earlier != nullptr && earlier->seen) || observed.has_series;
  // Once it has reported from running pods, it has no excuse for stopping.
  const bool yet_to_report =
      pods == Pods::starting && (history->last_desired() <= next.policy->scale.smallest_replica ||
                                 (earlier != nullptr && earlier->status == ReadingStatus::absent));
  const bool expected = yet_to_report || (pods == Pods::none && may_be_silent_at_zero(next, signal));
  if ((!reading.seen && is_fault(reading.verdict, FaultKind::empty)) ||
      (expected && has_no_data(reading.verdict))) {
    reading.status = ReadingStatus::absent;
  } else if (!reading.verdict && (observed.fallback || !is_fault(reading.verdict, FaultKind::skipped))) {
    use_fallback(signal, observed, reading);
  }
}

std::optional<JumpDetector::Sample> jump_sample(const Screening& screening, std::size_t index,
                                                const History* history, const SignalMemory& memory) {
  const Readings& next = screening.next;
  const SignalReading& reading = next.signals[index];
  if (!reading.value || (reading.status == ReadingStatus::faulty && !reading.is_lower_bound)) {
    return std::nullopt;
  }
  JumpDetector::Sample sample{
      .value = *reading.value,
      .time = next.time.steady,
      .elapsed = screening.elapsed(),
      .window = next.policy->scale_down.window,
      .is_repeat = reading.weight == 0 && screening.observation.signals[index].timestamp};
  if (history != nullptr) {
    sample.carried =
        carried_by(std::max(history->last_desired(), history->current()), screening, index, memory);
    const Replicas ready =
        std::max(ready_count(next).value_or(history->current()), next.policy->scale.smallest_replica);
    sample.at_least =
        time_to_outlast(next.policy->signals[index].query,
                        sample.value / carried_by(ready, screening, index, memory), memory.clock);
  }
  return sample;
}

// Under an HPA, a pod goes on running while zero is desired.
bool is_waking(const SignalReading* earlier, const History* history, Pods pods) {
  return (pods == Pods::none && history->current() == 0) ||
         (pods == Pods::starting && earlier != nullptr && earlier->status == ReadingStatus::absent);
}

void reject_jump(SignalReading& reading, Fault jump) {
  if (!reading.verdict) {
    jump.detail = fmt::format("{}; {}: {}", reading.verdict.error().detail,
                              reading.is_lower_bound ? "what it has" : "its fallback", jump.detail);
  }
  reading.verdict = tl::unexpected(std::move(jump));
  reading.status = ReadingStatus::faulty;
  reading.value.reset();
}

void check_jumps(const Screening& screening, const History* history, Pods pods, SignalMemories& memories) {
  Readings& next = screening.next;
  const std::vector<Signal>& signals = next.policy->signals;
  SmallVector<std::optional<JumpDetector::Sample>, 2> samples;
  SmallVector<std::optional<Direction>, 8> directions;
  for (std::size_t index = 0; index < signals.size(); ++index) {
    memories[index].jumps.advance(next.time.steady, next.policy->interval);
    const auto& sample = samples.emplace_back(jump_sample(screening, index, history, memories[index]));
    directions.push_back(sample ? memories[index].jumps.direction(*sample, signals[index].jump)
                                : std::nullopt);
  }
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const auto& sample = samples[index];
    if (!sample) {
      continue;
    }
    SignalMemory& memory = memories[index];
    // One bad counter can be behind two signals, so a surge that has to outlast a range is not seconded.
    const bool seconded = directions[index] && std::ranges::count(directions, directions[index]) > 1 &&
                          sample->at_least <= memory.clock.scrape_interval();
    if (seconded || is_waking(screening.earlier_signal(signals[index].name), history, pods)) {
      memory.jumps.accept(*sample);
    } else if (auto verdict = memory.jumps.judge(*sample, signals[index].jump); !verdict) {
      reject_jump(next.signals[index], std::move(verdict.error()));
    }
  }
}

void add_signal(const Screening& screening, std::size_t index, breaker::SampleClock& clock) {
  Readings& next = screening.next;
  const Signal& signal = next.policy->signals[index];
  const SignalObservation& observed = screening.observation.signals[index];
  breaker::Measurement measured = observed.measured;
  // Consumers can be ahead of the exporter.
  if (measured.verdict && std::holds_alternative<Backlog>(signal.kind)) {
    measured.verdict = std::max(*measured.verdict, 0.0);
  }
  SignalReading& reading =
      next.signals.emplace_back(SignalReading{make_reading(signal.name, measured.verdict)});
  reading.is_about_load = true;
  reading.weight = clock.weigh({reading.verdict, observed.timestamp, next.time.steady, next.policy->interval,
                                signal.query.scrape_interval});
  reading.goal = next.goal_of(signal);
  reading.is_silent = !shows_stored_series(signal, observed);
  take_measurement(reading, measured);
}

}  // namespace

void read_signals(const Screening& screening, const History* history, Pods pods, SignalMemories& memories) {
  match_memories(screening, memories);
  screening.next.signals.reserve(memories.size());
  for (std::size_t index = 0; index < memories.size(); ++index) {
    add_signal(screening, index, memories[index].clock);
    read_companion(screening, index, pods, memories[index]);
  }
  for (std::size_t index = 0; index < memories.size(); ++index) {
    handle_gap(screening, index, history, pods);
    use_lower_bound(screening, index, history, memories[index]);
  }
  check_jumps(screening, history, pods, memories);
  for (std::size_t index = 0; index < memories.size(); ++index) {
    SignalReading& reading = screening.next.signals[index];
    screening.follow(reading, screening.earlier_signal(reading.name));
    if (history != nullptr) {
      interpret_signal(screening, index, *history, memories[index]);
    }
  }
}

}  // namespace trimtab::rules
