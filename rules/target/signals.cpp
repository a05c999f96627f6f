#include "rules/target/signals.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <fmt/format.h>

namespace trimtab::rules {
namespace {

using breaker::JumpDetector;

const SignalReading* earlier_signal(const Screening& screening, std::string_view name) {
  if (screening.previous == nullptr) {
    return nullptr;
  }
  const auto found = std::ranges::find(screening.previous->signals, name, &Reading::name);
  return found == screening.previous->signals.end() ? nullptr : &*found;
}

void match_detectors(const Screening& screening, JumpDetectors& detectors) {
  if (screening.previous != nullptr && screening.previous->policy == screening.next.policy) {
    return;
  }
  JumpDetectors matched;
  for (const Signal& signal : screening.next.policy->signals) {
    const SignalReading* earlier = earlier_signal(screening, signal.name);
    matched.push_back(
        earlier == nullptr
            ? JumpDetector()
            : detectors[static_cast<std::size_t>(earlier - screening.previous->signals.data())]);
  }
  detectors = std::move(matched);
}

/// At zero, silence is harmless only if something else would tell of work, or if nothing could wake it.
bool may_be_silent_at_zero(const Readings& readings, const Signal& signal) {
  if (readings.bounds.max == 0 || readings.bounds.min > 0 || readings.value_of(fact::activity)) {
    return true;
  }
  const bool comes_from_pods =
      signal.pods_per_replica || signal.saturation || signal.kind == Signal::Kind::level;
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

/// Finds the signal absent where that is to be expected, and otherwise turns to its fallback.
void handle_gap(const Screening& screening, std::size_t index, const History* history, Pods pods) {
  Readings& next = screening.next;
  const Signal& signal = next.policy->signals[index];
  const SignalObservation& observed = screening.observation.signals[index];
  SignalReading& reading = next.signals[index];
  const SignalReading* earlier = earlier_signal(screening, signal.name);
  reading.seen = !signal.optional || (earlier != nullptr && earlier->seen) || observed.has_series;
  // Once it has reported from running pods, it has no excuse for stopping.
  const bool yet_to_report =
      pods == Pods::starting && (history->last_desired() <= next.policy->scale.smallest_replica ||
                                 (earlier != nullptr && earlier->status == ReadingStatus::absent));
  const bool expected = yet_to_report || (pods == Pods::none && may_be_silent_at_zero(next, signal));
  if ((!reading.seen && is_fault(reading.verdict, FaultKind::empty)) ||
      (expected && has_no_data(reading.verdict))) {
    reading.status = ReadingStatus::absent;
  } else if (!reading.verdict) {
    use_fallback(signal, observed, reading);
  }
}

std::optional<JumpDetector::Sample> jump_sample(const Screening& screening, std::size_t index,
                                                const History* history) {
  const ScalingPolicy& policy = *screening.next.policy;
  const SignalReading& reading = screening.next.signals[index];
  if (!reading.value || reading.status == ReadingStatus::faulty) {
    return std::nullopt;
  }
  std::optional<double> carried;
  if (history != nullptr) {
    const auto per_replica = policy.signals[index].per_replica(reading.goal);
    carried = per_replica
                  ? *per_replica * policy.in_units(std::max(history->last_desired(), history->current()))
                  : reading.goal;
  }
  return JumpDetector::Sample{*reading.value, carried, screening.next.time.steady, screening.elapsed(),
                              policy.scale_down.window};
}

void reject_jump(SignalReading& reading, Fault jump) {
  if (!reading.verdict) {
    jump.detail = fmt::format("{}; its fallback: {}", reading.verdict.error().detail, jump.detail);
  }
  reading.verdict = tl::unexpected(std::move(jump));
  reading.status = ReadingStatus::faulty;
  reading.value.reset();
}

void check_jumps(const Screening& screening, const History* history, Pods pods, JumpDetectors& detectors) {
  Readings& next = screening.next;
  const std::vector<Signal>& signals = next.policy->signals;
  SmallVector<std::optional<Direction>, 8> directions(signals.size());
  for (std::size_t index = 0; index < signals.size(); ++index) {
    detectors[index].advance(next.time.steady, next.policy->interval);
    if (const auto sample = jump_sample(screening, index, history)) {
      directions[index] = detectors[index].direction(*sample, signals[index].jump);
    }
  }
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const auto sample = jump_sample(screening, index, history);
    if (!sample) {
      continue;
    }
    const SignalReading* earlier = earlier_signal(screening, signals[index].name);
    // Under an HPA, a pod goes on running while zero is desired.
    const bool waking =
        (pods == Pods::none && history->current() == 0) ||
        (pods == Pods::starting && earlier != nullptr && earlier->status == ReadingStatus::absent);
    const bool seconded = directions[index] && std::ranges::count(directions, directions[index]) > 1;
    if (waking || seconded) {
      detectors[index].accept(*sample);
    } else if (auto verdict = detectors[index].judge(*sample, signals[index].jump); !verdict) {
      reject_jump(next.signals[index], std::move(verdict.error()));
    }
  }
}

}  // namespace

void read_signals(const Screening& screening, const History* history, Pods pods, JumpDetectors& detectors) {
  Readings& next = screening.next;
  const std::vector<Signal>& signals = next.policy->signals;
  next.signals.reserve(signals.size());
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const breaker::Measurement& measured = screening.observation.signals[index].measured;
    SignalReading& reading =
        next.signals.emplace_back(SignalReading{make_reading(signals[index].name, measured.verdict)});
    reading.goal = next.goal_of(signals[index]);
    take_measurement(reading, measured);
  }
  for (std::size_t index = 0; index < signals.size(); ++index) {
    handle_gap(screening, index, history, pods);
  }
  match_detectors(screening, detectors);
  check_jumps(screening, history, pods, detectors);
  for (SignalReading& reading : next.signals) {
    screening.follow(reading, earlier_signal(screening, reading.name));
  }
}

}  // namespace trimtab::rules
