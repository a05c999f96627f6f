#include "rules/forecast/load_history.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/names.h"
#include "core/notation/promql.h"
#include "rules/target/facts.h"

namespace trimtab::rules {
namespace {

/// Last week's pods are gone, and what was worked out from a queue or from tokens is not in any series.
bool can_be_asked_again(const Signal& signal) {
  return signal.is_total() && !signal.saturation && !signal.query.is_joined_by_pod();
}

}  // namespace

LoadHistory::LoadHistory(Rule rule, WallTime present) : rule_(std::move(rule)), end_(minute_of(present) + 1) {
  const ScalingPolicy& policy = *rule_.policy();
  const bool is_pool = rule_.as<Pool>() != nullptr;
  for (const Signal& signal : policy.signals) {
    if (signal.is_demand()) {
      add_demand(signal);
    }
  }
  demands_ = queries_.size();
  for (const Guard& guard : policy.guards) {
    if (guard.blocks != Guard::Blocks::scale_up && !guard.query.is_joined_by_pod()) {
      guards_.push_back(&guard);
      add_query(guard.query);
    }
  }
  if (!policy.forecast->startup) {
    reads_startup_ = true;
    add_query(own_gauge(is_pool ? pool_forecast_startup_metric : forecast_startup_metric, ""));
  }
}

void LoadHistory::add_demand(const Signal& signal) {
  const bool is_pool = rule_.as<Pool>() != nullptr;
  sources_.push_back({&signal, can_be_asked_again(signal)});
  if (sources_.back().is_own_query) {
    add_query(signal.query);
    jump_ = jump_.value_or(signal.jump);
  } else if (std::holds_alternative<Backlog>(signal.kind) || signal.saturation) {
    add_query(own_gauge(is_pool ? pool_forecast_load_metric : forecast_load_metric, ""));
  } else {
    add_query(own_gauge(is_pool ? pool_signal_value_metric : signal_value_metric,
                        equal_matcher("signal", signal.name)));
  }
}

void LoadHistory::add_query(Query query) {
  query.slot = queries_.size();
  queries_.push_back(std::move(query));
}

Query LoadHistory::own_gauge(std::string_view metric, const std::string& matchers) const {
  std::string all = join_matchers(matchers, rule_.policy()->forecast->gauge_matchers);
  if (const TargetId* name = rule_.name()) {
    all = join_matchers(target_matchers(*name), all);
  }
  return {.promql = fmt::format("max by ({}, {}) ({}{{{}}})", namespace_label, target_label, metric, all),
          .grouping = {Join{std::string(target_label), std::string(namespace_label)}}};
}

void LoadHistory::add_target(const Readings& readings, Duration startup) {
  Learner& target = targets_[readings.target];
  target.past.basis = LoadBasis::of(readings);
  target.workload = readings.workload;
  target.startup = startup;
  for (const Source& source : sources_) {
    target.per_replica.push_back(source.signal->per_replica(readings.goal_of(*source.signal)).value_or(1));
  }
}

std::optional<double> LoadHistory::load_of(const Observer& observer, const TargetId& id,
                                           const Learner& target) const {
  const auto measure = [&](std::size_t slot, bool per_pod) {
    return observer.measure(queries_[slot], id, target.workload.get(), per_pod).verdict;
  };
  std::optional<double> highest;
  for (std::size_t slot = 0; slot < sources_.size(); ++slot) {
    const auto [signal, is_own_query] = sources_[slot];
    if (const Verdict value = measure(slot, is_own_query && signal->pods_per_replica)) {
      highest = std::max(highest.value_or(0), *value / target.per_replica[slot]);
    } else if (is_own_query && !(signal->optional && is_fault(value, FaultKind::empty))) {
      return std::nullopt;
    }
  }
  for (std::size_t index = 0; index < guards_.size(); ++index) {
    if (const Verdict value = measure(demands_ + index, false);
        value && !breaker::judge_guard(value, guards_[index]->bounds)) {
      return std::nullopt;
    }
  }
  return highest;
}

void LoadHistory::learn(const Answers& answers, Minute minute) {
  const ScalingPolicy& policy = *rule_.policy();
  const Observer observer(policy, answers, {{}, WallTime(std::chrono::minutes(minute))},
                          CountSource::warm_start);
  for (auto& [id, target] : targets_) {
    const std::span<const double> recorded =
        reads_startup_ ? answers[queries_.back()].value->values_for(id) : std::span<const double>();
    if (!recorded.empty() && recorded.front() > 0 &&
        recorded.front() <= to_seconds(ForecastPolicy::longest_startup)) {
      target.past.startup = std::chrono::round<Duration>(std::chrono::duration<double>(recorded.front()));
    }
    const Reach reach = reach_of(policy, target.past.startup.value_or(target.startup));
    const auto take = [&forecaster = *target.past.forecaster, reach](SpikeFilter::Sample sample) {
      forecaster.learn(sample.minute, sample.load, reach);
    };
    if (const auto load = load_of(observer, id, target)) {
      target.spikes.pass({minute, *load}, jump_.value_or(breaker::JumpSettings{std::nullopt}), take);
    }
  }
}

}  // namespace trimtab::rules
