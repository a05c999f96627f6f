#include "rules/target/want.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace trimtab::rules {
namespace {

/// 2.1 / 0.3 is 7.000000000000001, which is not a reason for an eighth replica.
constexpr double rounding_slack = 1e-12;
/// A level answers to the count, so without some slack it would hunt for ever.
constexpr double least_level_tolerance = 0.1;

double tolerance(const Signal& signal, const Shaping& shaping) {
  return signal.kind == Signal::Kind::level ? std::max(shaping.tolerance, least_level_tolerance)
                                            : shaping.tolerance;
}

/// What the value says by itself, and the least that the pods behind it leave it safe to go to.
struct Estimate {
  double measured;
  double floor = 0;
};

/// What the pods that report add up to. In a pool it is not known whose the silent ones are, so they count as
/// its largest.
double reporting_count(const Signal& signal, const SignalReading& reading, const Rule& rule,
                       const Sizes& sizes) {
  const double replicas = static_cast<double>(reading.pods) / signal.pods_per_replica.value_or(1);
  const FromVariants* pool = sizes.variants;
  if (pool == nullptr || pool->ready_replicas == 0) {
    return replicas * rule.one_replica();
  }
  const double silent = pool->ready_replicas - replicas;
  const double share = silent > 0 ? std::max(1 - (silent * pool->largest_ready / pool->ready_capacity), 0.0)
                                  : replicas / pool->ready_replicas;
  return share * sizes.ready.value_or(0);
}

// The floor never passes the standing decision: what is not known may stop a fall, but not cause a rise.
Estimate from_pods(double measured, double reporting, const Sizes& sizes) {
  if (measured >= reporting * (1 - rounding_slack)) {
    return {measured, static_cast<double>(sizes.standing)};
  }
  const double ready = sizes.ready.value_or(std::max(sizes.current, sizes.standing));
  return {measured, std::min<double>(measured + std::max(ready - reporting, 0.0), sizes.standing)};
}

std::optional<Estimate> estimate(const Signal& signal, const SignalReading& reading, const Rule& rule,
                                 const Sizes& sizes) {
  if (!reading.value) {
    return std::nullopt;
  }
  // A number that stands in for a level is a mean, and no sum over pods.
  if (const auto per_replica = signal.per_replica(reading.goal);
      per_replica && (signal.kind == Signal::Kind::total || reading.pods > 0)) {
    const double measured = *reading.value / *per_replica * rule.unit();
    if (reading.pods == 0) {
      return Estimate{measured, signal.saturation && sizes.variants->saturated ? sizes.standing : 0.0};
    }
    const double reporting = reporting_count(signal, reading, rule, sizes);
    const bool is_mean = rule.pool && signal.kind == Signal::Kind::level;
    return from_pods(is_mean ? *reading.value / reading.pods / reading.goal * reporting : measured, reporting,
                     sizes);
  }
  if (!sizes.ready && !signal.pods_per_replica) {
    return std::nullopt;
  }
  const double ratio = *reading.value / reading.goal;
  const bool has_room = ratio < 1 - tolerance(signal, rule.scale_down);
  return Estimate{sizes.ready.value_or(sizes.current) * ratio, has_room ? 0.0 : sizes.standing};
}

}  // namespace

Replicas round_up(double replicas) {
  constexpr double most = std::numeric_limits<Replicas>::max();
  return static_cast<Replicas>(std::clamp(std::ceil(replicas * (1 - rounding_slack)), 0.0, most));
}

std::optional<Want> wanted_by(const Signal& signal, const SignalReading& reading, const Rule& rule,
                              const Sizes& sizes) {
  const auto estimated = estimate(signal, reading, rule, sizes);
  if (!estimated) {
    return std::nullopt;
  }
  const auto settle_on = [&](double replicas) {
    const bool within_tolerance =
        replicas >= sizes.standing * (1 - tolerance(signal, rule.scale_down)) * (1 - rounding_slack) &&
        replicas <= sizes.standing * (1 + tolerance(signal, rule.scale_up)) * (1 + rounding_slack);
    return within_tolerance ? sizes.standing : round_up(replicas);
  };
  const Replicas unaided = settle_on(estimated->measured);
  if (const Replicas padded = settle_on(estimated->floor); padded > unaided) {
    return Want{padded, Reason::missing_pods};
  }
  return Want{unaided, unaided == round_up(estimated->measured) ? Reason::signal : Reason::tolerance};
}

}  // namespace trimtab::rules
