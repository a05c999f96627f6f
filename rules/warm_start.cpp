#include "rules/warm_start.h"

#include <algorithm>
#include <span>
#include <string>

#include "rules/target/step.h"

namespace trimtab::rules {
namespace {

constexpr Duration::rep most_warm_start_cycles = 10'000;

/// Whether a value is taken for idleness though its source may have no data at all for that time.
/// `has_count` is the source that has the target's count, if one does.
bool rests_on_nothing(const ScalingPolicy& policy, const Observation& observation,
                      const std::string* has_count) {
  const auto has_data = [&](const std::string& source) {
    for (std::size_t index = 0; index < policy.signals.size(); ++index) {
      const Signal& signal = policy.signals[index];
      if (signal.query.source == source && shows_stored_series(signal, observation.signals[index])) {
        return true;
      }
    }
    return (has_count != nullptr && *has_count == source) ||
           (policy.activity && policy.activity->source == source && observation.activity->value_or(0) > 0);
  };
  for (std::size_t index = 0; index < policy.signals.size(); ++index) {
    const Signal& signal = policy.signals[index];
    if (!signal.saturation && observation.signals[index].measured.verdict && !has_data(signal.query.source)) {
      return true;
    }
  }
  return policy.activity && *observation.activity && !has_data(policy.activity->source);
}

const Query& count_query(const TargetPolicy& policy) {
  return policy.watch() != nullptr ? policy.watch()->recorded : std::get<Query>(policy.current);
}

}  // namespace

WarmStart::WarmStart(Rule rule, std::vector<WorkloadCache> workloads, const std::vector<TargetId>& targets,
                     Moment present)
    : rule_(std::move(rule)), present_(present), workloads_(std::move(workloads)) {
  for (const Signal& signal : rule_.policy()->signals) {
    longest_range_ = std::max(longest_range_, range_to_refill(signal));
  }
  for (const TargetId& target : targets) {
    targets_.try_emplace(target);
  }
}

int WarmStart::cycles() const {
  const ScalingPolicy& policy = *rule_.policy();
  const auto* pool = rule_.as<Pool>();
  // An annotation can allow a watched workload zero.
  const bool may_idle = policy.allows_zero() || (pool == nullptr && watches(rule_));
  const Duration remembered = std::max(
      {policy.scale_down.window, policy.scale_up.window, policy.scale_down.limit.longest_period(),
       policy.scale_up.limit.longest_period(), pool != nullptr ? pool->pending_timeout : Duration::zero(),
       may_idle ? policy.idle_after : Duration::zero()});
  // The oldest of that was judged by the jump baseline, and may have been held after an outage.
  Duration before_that = std::max(policy.scale_down.window, longest_range_ + policy.interval);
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

bool WarmStart::note_count(const TargetPolicy& policy, const Answers& answers, const TargetId& target) {
  const Query& query = count_query(policy);
  const std::span<const double> counts = answers[query].value->values_for(target);
  if (!counts.empty() && policy.watch() != nullptr) {
    last_recorded_[target] = counts.front();
  }
  return !counts.empty() && !query.answers_without_data;
}

// To the target it is as if the process had been paused: no window fills, and no time counts as idle.
void WarmStart::pass_over(TargetState& state, Moment time) const {
  if (longest_range_ > Duration::zero()) {
    state.workload.holds.refill.hold_all_until(time.steady + rule_.policy()->interval + longest_range_);
  }
}

void WarmStart::run_cycle(const Answers& answers, Moment time) {
  if (const auto* pool = rule_.as<Pool>()) {
    run_pool_cycle(*pool, answers, time);
    return;
  }
  const auto policy = rule_.share(parts_of(rule_).front().policy);
  const TargetObserver observer(*policy, answers, workloads_.front(), time, CountSource::warm_start);
  const Query& count = count_query(*policy);
  const bool none_exists = policy->watch() == nullptr && count.grouping.each && !count.screen.on_empty &&
                           answers[count].value->target_count() == 0;
  for (auto& [id, state] : targets_) {
    if (none_exists && !state.readings) {
      pass_over(state, time);
      continue;
    }
    const Observation observation = observer.observe(id);
    const std::string* has_count = note_count(*policy, answers, id) ? &count.source : nullptr;
    // The time before a workload existed is no outage.
    if ((state.readings || observation.current) && !rests_on_nothing(*policy, observation, has_count)) {
      step(policy, state, observation);
    } else {
      pass_over(state, time);
    }
  }
}

void WarmStart::run_pool_cycle(const Pool& pool, const Answers& answers, Moment time) {
  PoolObservation observation = observe_pool(pool, answers, workloads_, time, CountSource::warm_start);
  const std::string* has_count = nullptr;
  std::vector<TargetState*> variants;
  for (const Variant& variant : pool.variants) {
    has_count =
        note_count(variant.policy, answers, variant.target) ? &count_query(variant.policy).source : has_count;
    variants.push_back(&targets_.at(variant.target));
  }
  const bool has_begun =
      pool_.demand.readings || std::ranges::all_of(observation.variants, [](const Observation& variant) {
        return variant.current.has_value();
      });
  if (has_begun && !rests_on_nothing(pool.policy, observation.load, has_count)) {
    step_pool(rule_.share(pool), pool_, variants, std::move(observation));
  } else {
    pass_over(pool_.demand, time);
  }
}

// Another cluster that writes to the same store may have a target of the same name.
bool WarmStart::is_anothers(std::size_t part, const TargetId& target) const {
  const auto recorded = last_recorded_.find(target);
  if (recorded == last_recorded_.end() || parts_of(rule_)[part].policy.watch()->records_are_own) {
    return false;
  }
  const auto workload = workloads_[part].find(target);
  return !workload || !workload->replicas || *workload->replicas != recorded->second;
}

void WarmStart::conclude() {
  const auto* pool = rule_.as<Pool>();
  bool is_another_pools = false;
  for (std::size_t part = 0; pool != nullptr && part < pool->variants.size(); ++part) {
    is_another_pools = is_another_pools || is_anothers(part, pool->variants[part].target);
  }
  if (is_another_pools) {
    pool_ = {};
  }
  pool_.demand.knows_past = true;
  for (auto& [id, state] : targets_) {
    if (pool != nullptr ? is_another_pools : is_anothers(0, id)) {
      state = {};
    }
    state.knows_past = true;
  }
}

bool WarmStart::reaches_present(const TargetState& past) const {
  return past.workload.history && past.breaker.state() == breaker::State::closed &&
         present_.steady - past.readings->time.steady < 2 * rule_.policy()->interval;
}

void WarmStart::add_past(TargetState& running, const TargetState& past) const {
  running.knows_past = true;
  HoldTimers& holds = running.workload.holds;
  const HoldTimers& earlier = past.workload.holds;
  holds.refill.merge(earlier.refill, present_.steady);
  if (!running.workload.history || !reaches_present(past)) {
    return;
  }
  running.workload.history->add_past(*past.workload.history);
  holds.recovery_ends = std::max(holds.recovery_ends, earlier.recovery_ends);
  const Duration interval = rule_.policy()->interval;
  if (const Duration since = running.readings->time.steady - present_.steady;
      holds.idle_for && earlier.idle_for && *holds.idle_for + (interval / 2) >= since) {
    holds.idle_for = std::max(*holds.idle_for, *earlier.idle_for + interval + since);
  }
}

void WarmStart::add_past_to(TargetState& running, const TargetId& target) const {
  add_past(running, targets_.at(target));
}

void WarmStart::add_past_to(PoolState& running) {
  add_past(running.demand, pool_.demand);
  if (reaches_present(pool_.demand)) {
    running.asked.merge(pool_.asked);
    running.saturation = std::move(pool_.saturation);
  }
}

}  // namespace trimtab::rules
