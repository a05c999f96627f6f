#include "rules/warm_start.h"

#include <algorithm>
#include <iterator>

#include "rules/target/step.h"

namespace trimtab::rules {
namespace {

constexpr Duration::rep most_warm_start_cycles = 10'000;

}  // namespace

WarmStart::WarmStart(Rule rule, std::vector<WorkloadCache> workloads, const std::vector<TargetId>& targets)
    : rule_(std::move(rule)), workloads_(std::move(workloads)) {
  for (const TargetId& target : targets) {
    targets_.try_emplace(target);
  }
}

int WarmStart::cycles() const {
  const ScalingPolicy& policy = *rule_.policy();
  const auto* pool = rule_.as<Pool>();
  // An annotation can allow a watched workload zero.
  const bool may_idle = policy.allows_zero() || (pool == nullptr && watches(rule_));
  const Duration remembered =
      std::max({policy.scale_down.window, policy.scale_up.window, policy.scale_down.limit.period,
                policy.scale_up.limit.period, pool != nullptr ? pool->pending_timeout : Duration::zero(),
                may_idle ? policy.idle_after : Duration::zero()});
  // The oldest of that was judged by the jump baseline, and may have been held after an outage.
  Duration before_that = policy.scale_down.window;
  for (const Signal& signal : policy.signals) {
    before_that =
        std::max(before_that, (breaker::jump_memory_cycles * policy.interval) + (2 * signal.jump.confirm));
  }
  if (pool != nullptr && policy.signals.front().saturation) {
    before_that = std::max(before_that, history_to_learn_from(*pool));
  }
  return static_cast<int>(
      std::min(((remembered + before_that) / policy.interval) + 1, most_warm_start_cycles));
}

void WarmStart::run_cycle(const Answers& answers, Moment time) {
  if (const auto* pool = rule_.as<Pool>()) {
    run_pool_cycle(*pool, answers, time);
    return;
  }
  const auto policy = rule_.share(parts_of(rule_).front().policy);
  const TargetObserver observer(*policy, answers, workloads_.front(), time, CountSource::warm_start);
  for (auto& [id, state] : targets_) {
    // The time before a workload existed is no outage.
    if (const Observation observation = observer.observe(id); state.readings || observation.current) {
      step(policy, state, observation);
    }
  }
}

void WarmStart::run_pool_cycle(const Pool& pool, const Answers& answers, Moment time) {
  PoolObservation observation = observe_pool(pool, answers, workloads_, time, CountSource::warm_start);
  if (pool_.demand.readings || std::ranges::all_of(observation.variants, [](const Observation& variant) {
        return variant.current.has_value();
      })) {
    std::vector<TargetState*> variants;
    std::ranges::transform(pool.variants, std::back_inserter(variants),
                           [&](const Variant& variant) { return &targets_.at(variant.target); });
    step_pool(rule_.share(pool), pool_, variants, std::move(observation));
  }
}

}  // namespace trimtab::rules
