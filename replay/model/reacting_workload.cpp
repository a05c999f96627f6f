#include "replay/model/reacting_workload.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <span>
#include <vector>

#include "rules/target/recommendation.h"

namespace trimtab::replay {
namespace {

/// What the query would make of a series. Only its range is known, and not its functions.
std::optional<double> evaluate(const ScrapedSeries& series, bool is_counter, const rules::Query& query,
                               Instant now) {
  if (query.range > Duration::zero()) {
    return is_counter ? series.rate(now, query.range) : series.average(now, query.range);
  }
  return is_counter ? series.irate(now) : series.last(now);
}

Verdict judge_series(std::optional<double> value, const rules::Query& query) {
  return breaker::judge(value ? std::span(&*value, 1) : std::span<double>(), query.screen);
}

std::optional<double> timestamp_of(Instant newest, const rules::Query& query, Moment now) {
  return query.timestamp ? std::optional(to_seconds(now.wall_time_of(newest).time_since_epoch()))
                         : std::nullopt;
}

rules::SignalObservation observe_queue(const Service& service, const rules::Signal& signal, Moment now) {
  rules::SignalObservation observed{
      .measured = {judge_series(evaluate(service.backlog(), false, signal.query, now.steady), signal.query)},
      .has_series = true,
      .timestamp = timestamp_of(service.backlog().newest(), signal.query, now)};
  if (const rules::Companion* companion = signal.companion()) {
    observed.companion = signal.is_total()
                             ? service.pods().ready(now.steady)
                             : judge_series(evaluate(service.completed(), true, companion->query, now.steady),
                                            companion->query);
  }
  return observed;
}

/// Where the pods are watched, only the series of the ready ones are read.
rules::SignalObservation read_pods(const Service& service, const rules::Signal& signal, Measure measure,
                                   Moment now) {
  const rules::Query& query = signal.query;
  const bool knows_pods = query.is_joined_by_pod() || query.grouping.text_label;
  rules::SignalObservation observed;
  for (const SimulatedPod& pod : service.pods().all()) {
    const auto series = pod.series.find(measure);
    if (series == pod.series.end() || (knows_pods && !pod.is_ready(now.steady))) {
      continue;
    }
    if (const auto value = evaluate(series->second, measure == Measure::requests || measure == Measure::cpu,
                                    query, now.steady)) {
      observed.pods.push_back({*value, knows_pods ? std::optional(now.steady - pod.ready_at) : std::nullopt});
      observed.timestamp = std::max(observed.timestamp, timestamp_of(series->second.newest(), query, now));
    }
  }
  return observed;
}

rules::SignalObservation observe_pods(const Service& service, const rules::Signal& signal, Measure measure,
                                      Moment now) {
  rules::SignalObservation observed = read_pods(service, signal, measure, now);
  std::vector<double> values;
  std::ranges::transform(observed.pods, std::back_inserter(values), &rules::PodSample::value);
  observed.has_series = !values.empty();
  if (signal.pods_per_replica) {
    observed.measured = breaker::judge_pods(values, signal.query.screen);
    return observed;
  }
  observed.pods.clear();
  const auto count = static_cast<double>(values.size());
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  observed.measured = {judge_series(
      values.empty() ? std::nullopt : std::optional(signal.is_level() ? sum / count : sum), signal.query)};
  if (signal.companion() != nullptr) {
    observed.companion = count;
  }
  return observed;
}

}  // namespace

void ReactingWorkload::begin(const rules::ScalingPolicy& policy, double load, Instant now) {
  PodSet::Timing timing{settings_.startup,
                        reaction_.scrape_interval.value_or(
                            policy.signals.front().query.scrape_interval.value_or(policy.interval)),
                        ScrapedSeries::lookback};
  for (const rules::Signal& signal : policy.signals) {
    timing.memory =
        std::max({timing.memory, signal.query.range,
                  signal.companion() != nullptr ? signal.companion()->query.range : Duration::zero()});
  }
  const rules::Bounds bounds = policy.bounds.widest();
  const Replicas count = std::min(
      settings_.start.value_or(std::max(rules::round_up(load / reaction_.capacity), bounds.min)), bounds.max);
  service_.emplace(reaction_, count, load, now, timing);
  workload_.emplace(count, settings_.startup);
}

// Through a gap in the offered load, its last value stands.
rules::Observation ReactingWorkload::observe(const Recorded& recorded) {
  rules::Observation observation = recorded.observer.observe(recorded.target);
  const rules::TargetPolicy& policy = recorded.observer.policy();
  const Moment now = observation.time;
  Verdict& offered = observation.guards.back().verdict;
  offered = offered.value_or(service_ ? service_->load() : 0);
  if (!service_) {
    begin(policy, *offered, now.steady);
  }
  service_->advance(now.steady, *offered);
  const PodSet& pods = service_->pods();
  observation.current = pods.count();
  if (observation.ready) {
    observation.ready = Verdict(pods.ready(now.steady));
  }
  if (observation.rollout && reaction_.rollout) {
    observation.rollout = Verdict(pods.is_rolling_out() ? 1 : 0);
  }
  for (std::size_t index = 0; index < policy.signals.size(); ++index) {
    const rules::Signal& signal = policy.signals[index];
    if (const auto named = reaction_.signals.find(signal.name); named != reaction_.signals.end()) {
      observation.signals[index] = named->second == Measure::backlog
                                       ? observe_queue(*service_, signal, now)
                                       : observe_pods(*service_, signal, named->second, now);
    }
  }
  return observation;
}

void ReactingWorkload::scale(Replicas desired, Instant now) {
  if (service_ && workload_) {
    service_->scale(desired);
    workload_->scale(desired, now);
  }
}

std::optional<double> ReactingWorkload::demand() const {
  return service_ ? std::optional(service_->load() / reaction_.capacity) : std::nullopt;
}

}  // namespace trimtab::replay
