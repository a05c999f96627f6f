#include "rules/pool/pool_observation.h"

namespace trimtab::rules {
namespace {

/// In the past, the pods' series are of the replicas that really ran.
OfVariant role_of(const TargetObserver& observer, const TargetId& variant, CountSource source) {
  if (source == CountSource::live) {
    return {};
  }
  const Observation recorded = observer.observe(variant);
  return {static_cast<Replicas>(breaker::judge_count(recorded.ready.value_or(recorded.current)).value_or(0))};
}

}  // namespace

PoolObservation observe_pool(const Pool& pool, const Answers& answers,
                             std::span<const WorkloadCache> workloads, Moment now, CountSource source,
                             const ObserveVariant& observe) {
  const Signal& first = pool.policy.signals.front();
  PoolObservation observation{Observer(pool.policy, answers, now, source).observe_load(pool.id),
                              first.saturation ? answers[first.query].value : nullptr};
  for (std::size_t index = 0; index < pool.variants.size(); ++index) {
    const Variant& variant = pool.variants[index];
    const TargetObserver observer(variant.policy, answers, workloads[index], now, source);
    observation.variants.emplace_back(observe(observer, variant.target)).role =
        role_of(observer, variant.target, source);
  }
  return observation;
}

}  // namespace trimtab::rules
