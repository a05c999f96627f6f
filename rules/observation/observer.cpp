#include "rules/observation/observer.h"

#include <algorithm>
#include <cmath>
#include <iterator>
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
                        fmt::format("the workload has no label {} to tell its series by", quote(label)));
    }
    Join::extend(key.name, workload->labels.at(label));
  }
  return key;
}

std::span<const double> values_in(const Answer& answer, const Query& query, const TargetId& target,
                                  const WorkloadFacts* workload) {
  if (!joins_labels(query)) {
    return answer.values_for(target);
  }
  const auto key = joined_key(*query.grouping.each, target, workload);
  return key ? answer.values_for(*key) : std::span<const double>();
}

const Query* query_in(const std::optional<FactSource>& source) {
  return source ? std::get_if<Query>(&*source) : nullptr;
}

bool is_field(const std::optional<FactSource>& source) {
  return source && std::holds_alternative<KubernetesField>(*source);
}

}  // namespace

Observer::Observer(const ScalingPolicy& policy, const Answers& answers, Moment now, CountSource source)
    : policy_(policy),
      answers_(answers),
      now_(now),
      source_(source),
      scheduled_(policy.bounds.scheduled(now.wall)) {}

Observation Observer::observe_load(const TargetId& target, const WorkloadFacts* workload) const {
  Observation observation{.target = target, .time = now_, .source = source_, .scheduled = scheduled_};
  for (const Signal& signal : policy_.signals) {
    SignalObservation& observed = observation.signals.emplace_back();
    if (signal.saturation) {
      continue;
    }
    const bool per_pod = signal.pods_per_replica.has_value();
    Series series = find_series(signal.query, target, workload);
    observed.has_series = !series.values.empty();
    observed.measured = std::move(series).judge(signal.query, per_pod);
    if (const auto* fallback = std::get_if<Query>(&signal.fallback);
        fallback != nullptr && !observed.measured.verdict) {
      observed.fallback = measure(*fallback, target, workload, per_pod);
    }
  }
  for (const Guard& guard : policy_.guards) {
    observation.guards.push_back(measure(guard.query, target, workload).verdict);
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

std::span<const double> Observer::values(const Query& query, const TargetId& target,
                                         const WorkloadFacts* workload) const {
  return values_in(answer(query), query, target, workload);
}

Observer::Series Observer::find_series(const Query& query, const TargetId& target,
                                       const WorkloadFacts* workload) const {
  const QueryAnswer& answered = answers_[query];
  const std::span<const double> found = values_in(*answered.value, query, target, workload);
  if (found.empty() && joins_labels(query) && !answered.value->failure()) {
    if (const auto key = joined_key(*query.grouping.each, target, workload); !key) {
      return {{}, key.error()};
    }
  }
  const std::span<const double> timestamps =
      answered.timestamp != nullptr ? values_in(*answered.timestamp, *query.timestamp, target, workload)
                                    : std::span<const double>();
  return {found, judge_answer(query, answered, !found.empty(), timestamps, now_.wall)};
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
  return observation;
}

void TargetObserver::observe_queried(Observation& observation, const Query& current) const {
  Series series = find_series(current, observation.target, nullptr);
  observation.listed = !series.values.empty();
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
                 : count.map([&](double /*count*/) { return workload->rolling_out ? 1.0 : 0.0; });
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
  return *workload->replicas;
}

const std::optional<Fault>& TargetObserver::discovery_error() const {
  const auto* current = std::get_if<Query>(&policy_.current);
  return current != nullptr ? answer(*current).failure() : workloads_.lost;
}

std::vector<TargetId> TargetObserver::members(const std::string& name_space) const {
  std::vector<TargetId> targets;
  if (const auto* current = std::get_if<Query>(&policy_.current)) {
    targets = answer(*current).targets();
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
    return answer(*current).target_count();
  }
  return source() == CountSource::live ? workloads_.workloads.size() : members("").size();
}

bool TargetObserver::lists(const TargetId& target) const {
  if (const auto* current = std::get_if<Query>(&policy_.current)) {
    return !answer(*current).values_for(target).empty();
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
