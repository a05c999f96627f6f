#include "replay/model/first_count.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "rules/pool/mix.h"
#include "rules/target/recommendation.h"

namespace trimtab::replay {
namespace {

rules::Bounds first_bounds(const rules::ScalingPolicy& policy, WallTime time) {
  return rules::BoundsPolicy{policy.bounds.base}.in_force({}, policy.bounds.scheduled(time), {});
}

// A level says nothing of the count, but it was measured on those that were ready or reporting.
Replicas first_want(const rules::ScalingPolicy& policy, const rules::Observation& observation) {
  const auto ready = static_cast<Replicas>(breaker::judge_count(observation.ready.value_or(1)).value_or(1));
  Replicas want = 0;
  for (std::size_t index = 0; index < policy.signals.size(); ++index) {
    const rules::Signal& signal = policy.signals[index];
    const breaker::Measurement& measured = observation.signals[index].measured;
    const double reporting = static_cast<double>(measured.pods) / signal.pods_per_replica.value_or(1);
    want = std::max(want, signal.is_total()
                              ? rules::round_up(measured.verdict.value_or(0) / signal.goal * policy.unit())
                              : std::max({ready, rules::round_up(reporting), 1}));
  }
  const rules::Bounds bounds = first_bounds(policy, observation.time.wall);
  return std::clamp(want, bounds.min, bounds.max);
}

}  // namespace

Replicas first_count(const Recorded& recorded) {
  const auto* pool = recorded.rule.as<rules::Pool>();
  if (pool == nullptr) {
    return first_want(recorded.observer.policy(), recorded.observer.observe(recorded.target));
  }
  const Moment now = recorded.observer.now();
  std::vector<rules::Offer> offers;
  for (const rules::Variant& variant : pool->variants) {
    const rules::Bounds bounds = first_bounds(variant.policy, now.wall);
    offers.push_back({variant.size.parts, variant.cost, bounds.min, bounds.max});
  }
  const rules::Answers answers = recorded.frame.answers(recorded.rule.id);
  const rules::Observation load =
      rules::Observer(pool->policy, answers, now, rules::CountSource::replay).observe_load(pool->id);
  const auto place =
      std::ranges::find(pool->variants, recorded.target, &rules::Variant::target) - pool->variants.begin();
  return rules::cheapest_mix(first_want(pool->policy, load), offers)[static_cast<std::size_t>(place)];
}

}  // namespace trimtab::replay
