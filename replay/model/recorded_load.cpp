#include "replay/model/recorded_load.h"

#include <algorithm>
#include <cmath>
#include <variant>
#include <vector>

#include "replay/model/first_count.h"

namespace trimtab::replay {
namespace {

/// The replicas that the pods' series are of, and those that they are to be spread over.
struct PodCounts {
  Origin origin;
  Replicas real;
  Replicas simulated;
};

/// A total stays the same, and so does a level's mean.
void spread(breaker::Measurement& measured, const rules::Signal& signal, Origin origin,
            const PodCounts& counts) {
  if (measured.pods == 0 || !measured.verdict || origin == Origin::given) {
    return;
  }
  const auto reported = static_cast<double>(measured.pods);
  const double replicas = counts.origin == Origin::given ? counts.real : counts.simulated;
  // Of recorded pods, the same share is silent.
  const double pods = origin == Origin::recorded && counts.real > 0
                          ? reported * counts.simulated / counts.real
                          : replicas * signal.pods_per_replica.value_or(1);
  const double whole = std::clamp(std::round(pods), 1.0, 1e9);
  if (signal.is_level()) {
    measured.verdict = *measured.verdict * (whole / reported);
  }
  measured.pods = static_cast<std::size_t>(whole);
}

void spread_signals(const Recorded& recorded, const PodCounts& counts, rules::Observation& observation) {
  const std::vector<rules::Signal>& signals = recorded.observer.policy().signals;
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const rules::Signal& signal = signals[index];
    rules::SignalObservation& observed = observation.signals[index];
    spread(observed.measured, signal, recorded.origin(signal.query), counts);
    if (recorded.origin(signal.query) != Origin::given) {
      observed.pods.clear();
    }
    if (signal.is_total() && observed.companion && *observed.companion && counts.origin != Origin::given &&
        counts.real > 0 && recorded.origin(signal.companion()->query) == Origin::recorded) {
      observed.companion = **observed.companion * (static_cast<double>(counts.simulated) / counts.real);
    }
    if (observed.fallback) {
      spread(*observed.fallback, signal, recorded.origin(std::get<rules::Query>(signal.fallback)), counts);
    }
  }
}

}  // namespace

std::optional<Replicas> count_in(const Verdict& verdict) {
  const Verdict count = breaker::judge_count(verdict);
  return count ? std::optional(static_cast<Replicas>(*count)) : std::nullopt;
}

rules::Observation RecordedLoad::observe(const Recorded& recorded) {
  rules::Observation observation = recorded.observer.observe(recorded.target);
  const std::optional<Replicas> real = count_in(observation.current);
  observation.current = read_current(recorded, observation.current);
  if (!workload_) {
    return observation;
  }
  PodCounts counts{recorded.current_origin(), real.value_or(0), workload_->count()};
  if (std::optional<Verdict>& ready = observation.ready) {
    counts = {recorded.count_origin(std::get_if<rules::Query>(&*recorded.observer.policy().ready)),
              count_in(*ready).value_or(0), workload_->ready()};
    // A workload that really was at zero may have had no ready count.
    if (counts.origin != Origin::given && (ready->has_value() || real == 0)) {
      *ready = counts.simulated;
    }
  }
  counts.real = counts.origin == Origin::assumed ? counts.simulated : counts.real;
  spread_signals(recorded, counts, observation);
  return observation;
}

// A count that could not be read then cannot be read now either, unless a given start precedes the first.
Verdict RecordedLoad::read_current(const Recorded& recorded, const Verdict& real) {
  counted_ = counted_ || count_in(real);
  const std::optional<Replicas> read = counted_ ? count_in(real) : settings_.start;
  if (!read) {
    return real;
  }
  const Origin origin = recorded.current_origin();
  if (!workload_) {
    workload_.emplace(settings_.start.value_or(origin == Origin::assumed ? first_count(recorded) : *read),
                      settings_.startup);
  }
  workload_->scale(origin == Origin::given ? *read : workload_->count(), recorded.observer.now().steady);
  return workload_->count();
}

void RecordedLoad::scale(Replicas desired, Instant now) {
  if (workload_) {
    workload_->scale(desired, now);
  }
}

}  // namespace trimtab::replay
