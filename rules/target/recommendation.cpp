#include "rules/target/recommendation.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace trimtab::rules {
namespace {

/// 2.1 / 0.3 is 7.000000000000001, which is not a reason for an eighth replica.
constexpr double rounding_slack = 1e-12;
/// A level answers to the count, so without some slack it would hunt for ever.
constexpr double least_level_tolerance = 0.1;

/// The counts that a signal's value is set against.
struct Sizes {
  Replicas current;
  Replicas last_desired;
  /// Absent if the policy has no `ready`, or it cannot be read.
  std::optional<Replicas> ready;
  /// Null for a target.
  const OfPool* pool;
};

/// What the value says by itself, and the least that the pods behind it leave it safe to go to.
struct Estimate {
  double measured;
  double floor = 0;
};

std::optional<Replicas> ready_count(const Readings& readings) {
  const Reading* ready = readings.find_check(fact::ready);
  if (ready == nullptr || ready->is_fault()) {
    return std::nullopt;
  }
  return static_cast<Replicas>(ready->verdict.value_or(0));
}

double tolerance(const Signal& signal, const Shaping& shaping) {
  return signal.kind == Signal::Kind::level ? std::max(shaping.tolerance, least_level_tolerance)
                                            : shaping.tolerance;
}

/// What the pods that report add up to. In a pool it is not known whose the silent ones are, so they count as
/// its largest.
double reporting_count(const Signal& signal, const SignalReading& reading, const ScalingPolicy& policy,
                       const Sizes& sizes) {
  const double replicas = static_cast<double>(reading.pods) / signal.pods_per_replica.value_or(1);
  const OfPool* pool = sizes.pool;
  if (pool == nullptr || pool->ready_replicas == 0) {
    return replicas * policy.scale.smallest_replica;
  }
  const auto ready = static_cast<double>(pool->ready_replicas);
  const double silent = ready - replicas;
  const double share =
      silent > 0
          ? std::max(1 - (silent * pool->largest_ready.as_count() / pool->ready_capacity.as_count()), 0.0)
          : replicas / ready;
  return share * sizes.ready.value_or(0);
}

// The floor never passes the last desired count: what is not known may stop a scale-down, but not cause a
// scale-up.
Estimate from_pods(double measured, double reporting, const Sizes& sizes) {
  if (measured >= reporting * (1 - rounding_slack)) {
    return {measured, static_cast<double>(sizes.last_desired)};
  }
  const double ready = sizes.ready.value_or(std::max(sizes.current, sizes.last_desired));
  return {measured, std::min<double>(measured + std::max(ready - reporting, 0.0), sizes.last_desired)};
}

std::optional<Estimate> estimate(const Signal& signal, const SignalReading& reading,
                                 const ScalingPolicy& policy, const Sizes& sizes) {
  if (!reading.value) {
    return std::nullopt;
  }
  // A number that stands in for a level is a mean, and no sum over pods.
  if (const auto per_replica = signal.per_replica(reading.goal);
      per_replica && (signal.kind == Signal::Kind::total || reading.pods > 0)) {
    const double measured = *reading.value / *per_replica * policy.unit();
    if (reading.pods == 0) {
      return Estimate{measured, signal.saturation && sizes.pool->saturated ? sizes.last_desired : 0.0};
    }
    const double reporting = reporting_count(signal, reading, policy, sizes);
    const bool is_mean = sizes.pool != nullptr && signal.kind == Signal::Kind::level;
    return from_pods(is_mean ? *reading.value / reading.pods / reading.goal * reporting : measured, reporting,
                     sizes);
  }
  if (!sizes.ready && !signal.pods_per_replica) {
    return std::nullopt;
  }
  const double ratio = *reading.value / reading.goal;
  const bool has_room = ratio < 1 - tolerance(signal, policy.scale_down);
  return Estimate{sizes.ready.value_or(sizes.current) * ratio, has_room ? 0.0 : sizes.last_desired};
}

std::optional<Want> highest_want(const Readings& readings, Replicas last_desired) {
  std::optional<Want> highest;
  for (const SignalReading& reading : readings.signals) {
    // A signal that has gone with its pods gives no ground for a scale-down.
    const bool gone = !reading.want && reading.seen && reading.status != ReadingStatus::faulty;
    const std::optional<Want> want = gone ? Want{last_desired, Reason::no_signal} : reading.want;
    if (want && (!highest ||
                 std::pair(want->replicas, highest->reason) > std::pair(highest->replicas, want->reason))) {
      highest = want;
    }
  }
  return highest;
}

}  // namespace

Replicas round_up(double replicas) {
  constexpr double most = std::numeric_limits<Replicas>::max();
  return static_cast<Replicas>(std::clamp(std::ceil(replicas * (1 - rounding_slack)), 0.0, most));
}

std::optional<Want> wanted_by(const Readings& readings, std::size_t index, const History& history,
                              const OfPool* pool) {
  const ScalingPolicy& policy = *readings.policy;
  const Signal& signal = policy.signals[index];
  const Replicas last = history.last_desired();
  const auto estimated = estimate(signal, readings.signals[index], policy,
                                  {history.current(), last, ready_count(readings), pool});
  if (!estimated) {
    return std::nullopt;
  }
  const auto settle_on = [&](double replicas) {
    const bool within_tolerance =
        replicas >= last * (1 - tolerance(signal, policy.scale_down)) * (1 - rounding_slack) &&
        replicas <= last * (1 + tolerance(signal, policy.scale_up)) * (1 + rounding_slack);
    return within_tolerance ? last : round_up(replicas);
  };
  const Replicas unaided = settle_on(estimated->measured);
  if (const Replicas padded = settle_on(estimated->floor); padded > unaided) {
    return Want{padded, Reason::missing_pods};
  }
  return Want{unaided, unaided == round_up(estimated->measured) ? Reason::signal : Reason::tolerance};
}

Activity activity_of(const Readings& readings) {
  const bool has_query = readings.policy->activity.has_value();
  const std::optional<double> told = readings.value_of(fact::activity);
  bool known = told.has_value();
  bool busy = told > 0.0;
  for (const SignalReading& reading : readings.signals) {
    // Beside `activity`, a signal may be one that never reaches 0, such as CPU.
    busy =
        busy || (has_query ? reading.want && reading.want->replicas > readings.policy->scale.smallest_replica
                           : reading.value > 0.0);
    known = known || (!has_query && reading.value);
  }
  if (busy) {
    return Activity::busy;
  }
  return known && readings.own_faults().none() ? Activity::idle : Activity::unknown;
}

std::optional<Want> recommend(const Readings& readings, const History& history) {
  const std::optional<Want> highest = highest_want(readings, history.last_desired());
  if (readings.bounds.min > 0) {
    return highest;
  }
  const Activity activity = activity_of(readings);
  if (activity == Activity::idle) {
    return Want{0, Reason::idle};
  }
  return activity == Activity::busy && (!highest || highest->replicas == 0) ? Want{1, Reason::activity}
                                                                            : highest;
}

}  // namespace trimtab::rules
