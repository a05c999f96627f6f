#include "rules/observation/observer.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <ranges>
#include <set>
#include <variant>

#include "core/text.h"

namespace trimtab::rules {
namespace {

/// Of a set of series that are 1 for the present state and 0 for the others, the first counts. A lone state
/// counts whatever its value: it may be a label of a backlog of 0.
TextVerdict choose_text(std::span<const Answer::Text> texts, const std::string& label) {
  std::set<std::string> all;
  std::set<std::string> marked;
  for (const auto& [text, value] : texts) {
    if (std::isnan(value)) {
      return make_fault(FaultKind::nan, fmt::format("the value for {} is NaN", quote(text)));
    }
    all.insert(text);
    if (value != 0) {
      marked.insert(text);
    }
  }
  if (all.empty()) {
    return make_fault(FaultKind::empty,
                      "the result has no series for this target with the label " + quote(label));
  }
  if (all.size() > 1 && marked.size() != 1) {
    return make_fault(FaultKind::ambiguous, fmt::format("the result has {} values of {} for this target",
                                                        all.size(), quote(label)));
  }
  return *(all.size() == 1 ? all : marked).begin();
}

bool joins_labels(const Query& query) {
  return query.grouping.each && !query.grouping.each->labels.empty();
}

/// What stands for a target under a join on its workload's labels. The fault is not `empty`, which could be
/// taken for idleness.
tl::expected<TargetId, Fault> joined_key(const Join& each, const TargetId& target,
                                         const WorkloadFacts* workload) {
  TargetId key{target.name_space, each.name_label.empty() ? "" : target.name};
  for (const auto& [series_label, label] : each.labels) {
    if (workload == nullptr || !workload->labels.contains(label)) {
      return make_fault(FaultKind::ambiguous,
                        fmt::format("the workload has no label {} to match its series with", quote(label)));
    }
    Join::extend(key.name, workload->labels.at(label));
  }
  return key;
}

/// More of its series could only make it larger.
bool is_lower_bound_if_partial(const Signal& signal) {
  const breaker::Reduce reduce = signal.query.screen.reduce.value_or(breaker::Reduce::sum);
  return signal.is_total() && (reduce == breaker::Reduce::sum || reduce == breaker::Reduce::max);
}

std::vector<PodSample> good_samples(std::span<const double> values, const std::optional<PodSeries>& known,
                                    const breaker::Screen& screen) {
  std::vector<PodSample> samples;
  samples.reserve(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (const Verdict verdict = breaker::judge(values.subspan(index, 1), screen)) {
      samples.push_back({*verdict, known ? std::optional(known->ready_for[index]) : std::nullopt});
    }
  }
  return samples;
}

const Query* query_in(const std::optional<FactSource>& source) {
  return source ? std::get_if<Query>(&*source) : nullptr;
}

bool is_field(const std::optional<FactSource>& source) {
  return source && std::holds_alternative<KubernetesField>(*source);
}

}  // namespace

Observer::Observer(const ScalingPolicy& policy, const Answers& answers, Moment now, CountSource source,
                   const PodDirectory* pods)
    : policy_(policy),
      answers_(answers),
      pods_(pods),
      now_(now),
      source_(source),
      scheduled_(policy.bounds.scheduled(now.wall)) {}

SignalObservation Observer::observe_signal(const Signal& signal, const TargetId& target,
                                           const WorkloadFacts* workload) const {
  const bool per_pod = signal.pods_per_replica.has_value();
  Series series = find_series(signal.query, target, workload);
  SignalObservation observed{.has_series = !series.values.empty(), .timestamp = series.timestamp};
  const bool is_partial = series.fault && series.fault->kind == FaultKind::partial &&
                          is_lower_bound_if_partial(signal) && (!signal.query.timestamp || series.timestamp);
  if (per_pod && (!series.fault || is_partial)) {
    observed.pods = good_samples(series.values, series.of_pods, signal.query.screen);
  }
  if (is_partial) {
    observed.at_least = Series{series.values}.judge(signal.query, per_pod);
  }
  observed.measured = std::move(series).judge(signal.query, per_pod);
  if (const auto* fallback = std::get_if<Query>(&signal.fallback);
      fallback != nullptr && !observed.measured.verdict) {
    observed.fallback = measure(*fallback, target, workload, per_pod);
  }
  if (const Companion* companion = signal.companion()) {
    observed.companion = measure(companion->query, target, workload).verdict;
  }
  return observed;
}

Observation Observer::observe_load(const TargetId& target, const WorkloadFacts* workload) const {
  Observation observation{.target = target, .time = now_, .source = source_, .scheduled = scheduled_};
  for (const Signal& signal : policy_.signals) {
    observation.signals.push_back(signal.saturation ? SignalObservation()
                                                    : observe_signal(signal, target, workload));
  }
  for (const Guard& guard : policy_.guards) {
    Series series = find_series(guard.query, target, workload);
    const std::optional<double> timestamp = series.timestamp;
    observation.guards.push_back({std::move(series).judge(guard.query).verdict, timestamp});
  }
  if (policy_.activity) {
    observation.activity = measure(*policy_.activity, target, workload).verdict;
  }
  return observation;
}

breaker::Measurement Observer::measure(const Query& query, const TargetId& target,
                                       const WorkloadFacts* workload, bool per_pod) const {
  return find_series(query, target, workload).judge(query, per_pod);
}

std::vector<double> Observer::values(const Query& query, const TargetId& target,
                                     const WorkloadFacts* workload) const {
  const Series series = select(answer(query), query, target, workload);
  return answer(query).failure() ? std::vector<double>()
                                 : std::vector(series.values.begin(), series.values.end());
}

tl::expected<std::span<const ReadyPod>, Fault> Observer::pods_of(const WorkloadFacts* workload) const {
  if (pods_ == nullptr || workload == nullptr) {
    return make_fault(FaultKind::unreachable, "its pods are unknown, since its workload is unknown");
  }
  if (pods_->lost) {
    return tl::unexpected(*pods_->lost);
  }
  return pods_->of({workload->name_space, workload->object.kind, workload->object.name});
}

Observer::Series Observer::select(const Answer& answer, const Query& query, const TargetId& target,
                                  const WorkloadFacts* workload) const {
  Series series;
  if (query.is_joined_by_pod()) {
    auto found = pods_of(workload).and_then([&](std::span<const ReadyPod> pods) {
      return series_of_pods(answer, query, target.name_space, pods, now_.wall);
    });
    if (!found) {
      return {{}, std::move(found.error())};
    }
    series.values = series.of_pods.emplace(std::move(*found)).values;
    return series;
  }
  std::optional<TargetId> joined;
  if (joins_labels(query)) {
    auto key = joined_key(*query.grouping.each, target, workload);
    if (!key) {
      return {{}, std::move(key.error())};
    }
    joined = std::move(*key);
  }
  const TargetId& key = joined ? *joined : target;
  series.values = answer.values_for(key);
  // Series that are joined by workload do without the pods, if they have to.
  if (query.grouping.of_pods && query.grouping.text_label &&
      answer.texts_for(key).size() == series.values.size()) {
    if (const auto pods = pods_of(workload)) {
      series.values =
          series.of_pods.emplace(series_of_named_pods(answer.texts_for(key), *pods, now_.wall)).values;
    }
  }
  return series;
}

Observer::Series Observer::find_series(const Query& query, const TargetId& target,
                                       const WorkloadFacts* workload) const {
  const QueryAnswer& answered = answers_[query];
  Series series = select(*answered.value, query, target, workload);
  if (series.fault && !answered.value->failure()) {
    return series;
  }
  if (answered.timestamp == nullptr) {
    series.fault = answered.value->failure();
    return series;
  }
  const Series times = select(*answered.timestamp, *query.timestamp, target, workload);
  series.fault = judge_answer(query, answered, !series.values.empty(), times.values, now_.wall);
  if (!times.values.empty() && !breaker::judge_age(times.values, query.max_age, now_.wall)) {
    series.timestamp = std::accumulate(times.values.begin(), times.values.end(), 0.0,
                                       [](double newest, double time) { return std::fmax(newest, time); });
  }
  return series;
}

breaker::Measurement Observer::Series::judge(const Query& query, bool per_pod) && {
  if (fault) {
    return {tl::unexpected(std::move(*fault))};
  }
  return per_pod ? breaker::judge_pods(values, query.screen)
                 : breaker::Measurement{breaker::judge(values, query.screen)};
}

TextVerdict Observer::read_text(const Query& query, const TargetId& target,
                                const WorkloadFacts* workload) const {
  if (auto fault = find_series(query, target, workload).fault) {
    return tl::unexpected(std::move(*fault));
  }
  const TargetId key = joins_labels(query) ? *joined_key(*query.grouping.each, target, workload) : target;
  return choose_text(answer(query).texts_for(key), query.grouping.text_label.value_or(""));
}

Observation TargetObserver::observe(const TargetId& target) const {
  const WorkloadSelector* watch = policy_.watch();
  const std::shared_ptr<const WorkloadFacts> workload = watch != nullptr ? workloads_.find(target) : nullptr;
  Observation observation = observe_load(target, workload.get());
  if (watch != nullptr) {
    observe_watched(observation, *watch, workload);
  } else {
    observe_queried(observation, std::get<Query>(policy_.current));
  }
  if (const Query* ready = query_in(policy_.ready)) {
    observation.ready = measure(*ready, target, workload.get()).verdict;
  }
  if (const Query* rollout = query_in(policy_.rollout)) {
    observation.rollout = measure(*rollout, target, workload.get()).verdict;
  }
  if (const Query* state = query_in(policy_.state)) {
    observation.state = read_text(*state, target, workload.get());
  }
  if (policy_.min_from) {
    observation.min_from = measure(*policy_.min_from, target, workload.get()).verdict;
  }
  if (policy_.max_from) {
    observation.max_from = measure(*policy_.max_from, target, workload.get()).verdict;
  }
  if (policy_.budget && policy_.budget->budget.max_from) {
    observation.budget_max_from = measure(*policy_.budget->budget.max_from, target, workload.get()).verdict;
  }
  return observation;
}

void TargetObserver::observe_queried(Observation& observation, const Query& current) const {
  Series series = find_series(current, observation.target, nullptr);
  observation.listed = !series.values.empty() && !answer(current).failure();
  observation.current = std::move(series).judge(current).verdict;
}

// Of the past only the count is recorded, so all replicas are taken to have been ready and up to date.
void TargetObserver::observe_watched(Observation& observation, const WorkloadSelector& watch,
                                     std::shared_ptr<const WorkloadFacts> workload) const {
  const bool is_live = source() == CountSource::live;
  const Verdict& count = observation.current = watched_count(observation.target, workload.get());
  observation.listed = workload && (is_live || count);
  if (is_field(policy_.ready)) {
    observation.ready = is_live && count ? Verdict(workload->ready) : count;
  }
  if (is_field(policy_.rollout)) {
    observation.rollout =
        !is_live ? Verdict(0)
                 : count.and_then([&](double /*count*/) { return workload->rolling_out ? 1.0 : 0.0; });
  }
  if (is_field(policy_.state)) {
    observation.state = workloads_.state_of(workload.get(), watch);
  }
  observation.workload = {std::move(workload), watch.state_key};
}

Verdict TargetObserver::watched_count(const TargetId& target, const WorkloadFacts* workload) const {
  if (source() != CountSource::live) {
    const Query& recorded = policy_.watch()->recorded;
    if (auto count =
            breaker::judge_count(breaker::judge(answer(recorded).values_for(target), recorded.screen))) {
      return count;
    }
    if (workload != nullptr && workload->created > now().wall) {
      return make_fault(FaultKind::empty, "the workload did not exist yet");
    }
  }
  if (auto fault = workloads_.count_fault(workload)) {
    return tl::unexpected(std::move(*fault));
  }
  return *workload->replicas;  // NOLINT(clang-analyzer-core.CallAndMessage): none is a fault.
}

const std::optional<Fault>& TargetObserver::discovery_error() const {
  const auto* current = std::get_if<Query>(&policy_.current);
  return current != nullptr ? answer(*current).failure() : workloads_.lost;
}

std::vector<TargetId> TargetObserver::members(const std::string& name_space) const {
  std::vector<TargetId> targets;
  if (const auto* current = std::get_if<Query>(&policy_.current)) {
    targets = discovery_error() ? targets : answer(*current).targets();
    for (TargetId& target : targets) {
      target.name_space = target.name_space.empty() ? name_space : target.name_space;
    }
    std::ranges::sort(targets);
  } else {
    std::ranges::copy_if(std::views::keys(workloads_.workloads), std::back_inserter(targets),
                         [&](const TargetId& target) { return lists(target); });
  }
  return targets;
}

std::size_t TargetObserver::member_count() const {
  if (const auto* current = std::get_if<Query>(&policy_.current)) {
    return discovery_error() ? 0 : answer(*current).target_count();
  }
  return source() == CountSource::live ? workloads_.workloads.size() : members("").size();
}

bool TargetObserver::lists(const TargetId& target) const {
  if (const auto* current = std::get_if<Query>(&policy_.current)) {
    return !answer(*current).failure() && !answer(*current).values_for(target).empty();
  }
  const auto workload = workloads_.find(target);
  return workload && (source() == CountSource::live || watched_count(target, workload.get()));
}

std::optional<WorkloadUpdate> observe_update(const TargetPolicy& policy, const WorkloadCache& workloads,
                                             const TargetId& target) {
  const auto workload = workloads.find(target);
  if (workloads.count_fault(workload.get())) {
    return std::nullopt;
  }
  WorkloadUpdate update{{workload, policy.watch()->state_key}, *workload->replicas};
  if (is_field(policy.rollout)) {
    update.rolling_out = workload->rolling_out;
  }
  if (auto state = workloads.state_of(workload.get(), *policy.watch()); state && is_field(policy.state)) {
    update.state = std::move(*state);
  }
  return update;
}

}  // namespace trimtab::rules
