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
/// While a worker's throughput is not known, this share of the ready ones is tried.
constexpr double probe_step = 0.8;

/// The counts that a signal's value is set against.
struct Sizes {
  Replicas current;
  Replicas last_desired;
  /// The same, but no more than a shadow's workload really has, since nothing else is on its way.
  Replicas expected;
  /// Absent if the policy has no `ready`, or it cannot be read.
  std::optional<Replicas> ready;
  /// Null for a target.
  const OfPool* pool;
};

struct Estimate {
  /// What the value says by itself.
  double measured;
  /// The least that the pods behind it leave it safe to go to.
  double floor = 0;
  /// The most that it is ground for a scale-up to, if some of it may be the workload's answer to the last
  /// one.
  std::optional<double> ceiling;
};

/// What the pods that report add up to. In a pool it is not known whose the silent ones are, so they count as
/// its largest.
double reporting_count(const Signal& signal, double pods, const ScalingPolicy& policy, const Sizes& sizes) {
  const double replicas = pods / signal.pods_per_replica.value_or(1);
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
    return {measured, static_cast<double>(sizes.expected)};
  }
  const double ready = sizes.ready.value_or(std::max(sizes.current, sizes.expected));
  return {measured, std::min<double>(measured + std::max(ready - reporting, 0.0), sizes.last_desired)};
}

/// A level was measured on the replicas that were ready then, however many are now.
double on_fewest(double replicas, double counted, const Interpretation& known) {
  return known.measured_on && counted > 0
             ? replicas * std::min(std::max(known.measured_on->fewest, 1) / counted, 1.0)
             : replicas;
}

Estimate estimate_from_pods(const Signal& signal, const SignalReading& reading, const ScalingPolicy& policy,
                            const Sizes& sizes) {
  const Interpretation& known = *reading.interpretation;
  const auto replicas_for = [&](double sum, double pods) {
    const bool is_mean = sizes.pool != nullptr && signal.is_level();
    return is_mean ? sum / pods / reading.goal * reporting_count(signal, pods, policy, sizes)
                   : sum / *signal.per_replica(reading.goal) * policy.unit();
  };
  Estimate estimate = from_pods(replicas_for(*reading.value, reading.pods),
                                reporting_count(signal, reading.pods, policy, sizes), sizes);
  const auto [sum, pods] = known.trusted ? std::pair(known.trusted->sum, known.trusted->pods)
                                         : std::pair(*reading.value, reading.pods);
  const double trusted = pods > 0 ? replicas_for(sum, pods) : 0;
  // Series that no ready replica accounts for are trusted only once they have lasted.
  const double counted = std::min<double>(reporting_count(signal, pods, policy, sizes),
                                          known.measured_on ? known.measured_on->most : 0);
  estimate.ceiling = signal.is_level() ? on_fewest(trusted, counted, known) : trusted;
  return estimate;
}

Estimate estimate_total(const Signal& signal, const SignalReading& reading, const ScalingPolicy& policy,
                        const Sizes& sizes) {
  const double measured = *reading.value / reading.goal * policy.unit();
  if (reading.interpretation && reading.interpretation->reporting) {
    return from_pods(measured, reporting_count(signal, *reading.interpretation->reporting, policy, sizes),
                     sizes);
  }
  return {measured,
          signal.saturation && sizes.pool != nullptr && sizes.pool->saturated ? sizes.last_desired : 0.0};
}

std::optional<Estimate> estimate_level(const Signal& signal, const SignalReading& reading,
                                       const ScalingPolicy& policy, const Sizes& sizes) {
  if (!sizes.ready && !signal.pods_per_replica) {
    return std::nullopt;
  }
  const Interpretation& known = *reading.interpretation;
  const double most = known.measured_on ? known.measured_on->most : sizes.current;
  const double ratio = *reading.value / reading.goal;
  const bool has_room = ratio < 1 - tolerance_of(signal, policy.scale_down);
  return Estimate{most * ratio, has_room ? 0.0 : sizes.expected, on_fewest(most * ratio, most, known)};
}

std::optional<Estimate> estimate(const Signal& signal, const SignalReading& reading,
                                 const ScalingPolicy& policy, const Sizes& sizes) {
  // A number that stands in for a per-pod signal is no sum over pods.
  if (reading.pods > 0) {
    return estimate_from_pods(signal, reading, policy, sizes);
  }
  return signal.is_total() ? estimate_total(signal, reading, policy, sizes)
                           : estimate_level(signal, reading, policy, sizes);
}

/// Rounds up, unless that is within tolerance of the last desired count.
Replicas settle_on(double replicas, const Signal& signal, const ScalingPolicy& policy, Replicas last) {
  const bool within_tolerance =
      replicas >= last * (1 - tolerance_of(signal, policy.scale_down)) * (1 - rounding_slack) &&
      replicas <= last * (1 + tolerance_of(signal, policy.scale_up)) * (1 + rounding_slack);
  return within_tolerance ? last : round_up(replicas);
}

Want want_from(const Estimate& estimated, const Signal& signal, const ScalingPolicy& policy, Replicas last) {
  const Replicas unaided = settle_on(estimated.measured, signal, policy, last);
  if (const Replicas padded = settle_on(estimated.floor, signal, policy, last); padded > unaided) {
    return {padded, Reason::missing_pods};
  }
  if (const Replicas most =
          estimated.ceiling ? std::max(settle_on(*estimated.ceiling, signal, policy, last), last) : unaided;
      most < unaided) {
    return {most, Reason::settling};
  }
  return {unaided, unaided == round_up(estimated.measured) ? Reason::signal : Reason::tolerance};
}

/// Enough for the arrivals, and to clear the backlog within `drain`.
std::optional<Want> want_for_queue(const Signal& signal, const SignalReading& reading,
                                   const ScalingPolicy& policy, const Sizes& sizes) {
  using Throughput = QueueEstimate::Throughput;
  const std::optional<QueueEstimate>& queue = reading.interpretation->queue;
  if (!queue) {
    return std::nullopt;
  }
  const double items = queue->arrivals + (*reading.value / to_seconds(std::get<Backlog>(signal.kind).drain));
  if (queue->certainty == Throughput::unknown) {
    return items > 0 ? Want{std::max(sizes.last_desired, 1), Reason::probe} : Want{0, Reason::signal};
  }
  const Want want =
      want_from({items / queue->throughput * policy.unit()}, signal, policy, sizes.last_desired);
  if (queue->certainty == Throughput::known || !queue->keeps_up) {
    return want;
  }
  // The last step has to show in what is completed before the next is taken.
  const auto [fewest, most] = *reading.interpretation->measured_on;
  const Replicas fewer = fewest == most ? std::max(static_cast<Replicas>(most * probe_step),
                                                   round_up(items / queue->throughput_to_try * policy.unit()))
                                        : sizes.last_desired;
  return fewer > 0 && fewer < want.replicas ? Want{fewer, Reason::probe} : want;
}

/// Workers that keep up leave no backlog.
bool shows_work(const SignalReading& reading) {
  return reading.value > 0.0 || (reading.interpretation && reading.interpretation->queue &&
                                 reading.interpretation->queue->arrivals > 0);
}

/// A total that covers fewer pods than are ready says nothing of the others' work.
bool lacks_reports(const Readings& readings) {
  return std::ranges::any_of(readings.signals, [](const SignalReading& reading) {
    return reading.interpretation && reading.interpretation->reporting && reading.want &&
           reading.want->reason == Reason::missing_pods;
  });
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

std::optional<Replicas> ready_count(const Readings& readings) {
  const Reading* ready = readings.find_check(fact::ready);
  if (ready == nullptr || ready->is_fault()) {
    return std::nullopt;
  }
  return static_cast<Replicas>(ready->verdict.value_or(0));
}

double tolerance_of(const Signal& signal, const Shaping& shaping) {
  return signal.is_level() ? std::max(shaping.tolerance, least_level_tolerance) : shaping.tolerance;
}

std::optional<Want> wanted_by(const Readings& readings, std::size_t index, const History& history,
                              const OfPool* pool) {
  const ScalingPolicy& policy = *readings.policy;
  const Signal& signal = policy.signals[index];
  const SignalReading& reading = readings.signals[index];
  const Replicas expected =
      policy.shadow ? std::min(history.last_desired(), history.current()) : history.last_desired();
  const Sizes sizes{history.current(), history.last_desired(), expected, ready_count(readings), pool};
  if (!reading.value) {
    return std::nullopt;
  }
  if (std::holds_alternative<Backlog>(signal.kind)) {
    return want_for_queue(signal, reading, policy, sizes);
  }
  const auto estimated = estimate(signal, reading, policy, sizes);
  if (!estimated) {
    return std::nullopt;
  }
  const Want want = want_from(*estimated, signal, policy, sizes.last_desired);
  const std::optional<GrowthLimit> limit =
      reading.interpretation ? reading.interpretation->growth : std::nullopt;
  if (limit && want.replicas > std::max(limit->count, sizes.last_desired)) {
    return Want{std::max(limit->count, sizes.last_desired),
                limit->has_no_effect ? Reason::no_effect : Reason::max_growth};
  }
  return want;
}

Activity activity_of(const Readings& readings) {
  const bool has_query = readings.policy->activity.has_value();
  const std::optional<double> told = readings.value_of(fact::activity);
  bool known = told.has_value() || (!has_query && readings.signals.empty());
  bool busy = told > 0.0;
  for (const SignalReading& reading : readings.signals) {
    // Beside `activity`, a signal may be one that never reaches 0, such as CPU.
    busy =
        busy || (has_query ? reading.want && reading.want->replicas > readings.policy->scale.smallest_replica
                           : shows_work(reading));
    known = known || (!has_query && reading.value);
  }
  if (busy) {
    return Activity::busy;
  }
  return known && !lacks_reports(readings) && readings.own_faults().none() ? Activity::idle
                                                                           : Activity::unknown;
}

std::optional<Want> recommend(const Readings& readings, const History& history) {
  // Schedules are all that a target without signals has.
  const std::optional<Want> highest = readings.signals.empty()
                                          ? Want{readings.bounds.min, Reason::min_replicas}
                                          : highest_want(readings, history.last_desired());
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
