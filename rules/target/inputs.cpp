#include "rules/target/inputs.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "core/text.h"

namespace trimtab::rules {
namespace {

/// Of a set of series that are 1 for the present state and 0 for the others, the first counts. A lone state
/// counts whatever its value: it may be a label of a backlog of 0.
tl::expected<std::string, Fault> choose_text(std::span<const Answer::Text> texts, const std::string& label) {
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

}  // namespace

Inputs::Inputs(std::shared_ptr<const Rule> rule, const Answers& answers, Moment now,
               const WorkloadCache& watched, Amend amend)
    : rule_(std::move(rule)),
      now_(now),
      watched_(&watched),
      scheduled_bounds_(rule_->limits.scheduled(now.wall)),
      amend_(std::move(amend)) {
  const QuerySet needs = rule_->needs(watched.tense);
  answers_.reserve(needs.required.size() + needs.standby.size());
  for (const auto* queries : {&needs.required, &needs.standby}) {
    for (const Query* query : *queries) {
      answers_.emplace_back(query, &answers(*query));
    }
  }
}

const Answer& Inputs::answer(const Query& query) const {
  return *std::ranges::find(answers_, &query, &decltype(answers_)::value_type::first)->second;
}

breaker::Measurement Inputs::measure(const Query& query, const TargetId& target, bool per_pod) const {
  breaker::Measurement measured = judge(query, target, per_pod);
  if (amend_) {
    amend_(query, target, measured);
  }
  return measured;
}

breaker::Measurement Inputs::judge(const Query& query, const TargetId& target, bool per_pod) const {
  if (const auto& fact = query.kubernetes_field) {
    return {watched_->tense == Tense::past && rule_->watch ? read_past(*fact, target)
                                                           : watched_->read(*fact, target)};
  }
  if (auto fault = failure(query, target)) {
    return {tl::unexpected(std::move(*fault))};
  }
  return per_pod ? breaker::judge_pods(values(query, target), query.screen)
                 : breaker::Measurement{breaker::judge(values(query, target), query.screen)};
}

// Of the past only the count is recorded, so all replicas are taken to have been ready and up to date.
Verdict Inputs::read_past(Fact fact, const TargetId& target) const {
  if (fact == Fact::rollout) {
    return 0;
  }
  const Query& recorded = rule_->watch->recorded;
  if (auto count = breaker::judge_count(breaker::judge(values(recorded, target), recorded.screen))) {
    return count;
  }
  if (const auto workload = watched_->find(target); workload && workload->created > now_.wall) {
    return make_fault(FaultKind::empty, "the workload did not exist yet");
  }
  return watched_->read(Fact::current, target);
}

tl::expected<std::string, Fault> Inputs::text(const Query& query, const TargetId& target) const {
  if (query.kubernetes_field) {
    return watched_->state_of(target, *rule_->watch);
  }
  if (auto fault = failure(query, target)) {
    return tl::unexpected(std::move(*fault));
  }
  const TargetId key = joins_labels(query) ? *joined_key(*query.grouping.each, target) : target;
  return choose_text(answer(query).texts_for(key), query.grouping.text_label.value_or(""));
}

std::optional<Fault> Inputs::failure(const Query& query, const TargetId& target) const {
  if (const auto& failed = answer(query).failure()) {
    return failed;
  }
  if (joins_labels(query)) {
    if (const auto key = joined_key(*query.grouping.each, target); !key) {
      return key.error();
    }
  }
  // Age comes before the values: an old NaN is no sign of idleness, and neither is a series that stopped long
  // ago.
  if (!query.timestamp) {
    return std::nullopt;
  }
  return judge_freshness(query, !values(query, target).empty(), answer(*query.timestamp),
                         values(*query.timestamp, target), now_.wall);
}

std::span<const double> Inputs::values(const Query& query, const TargetId& target) const {
  if (!joins_labels(query)) {
    return answer(query).values_for(target);
  }
  const auto key = joined_key(*query.grouping.each, target);
  return key ? answer(query).values_for(*key) : std::span<const double>();
}

// The fault is not `empty`, which could be taken for idleness.
tl::expected<TargetId, Fault> Inputs::joined_key(const Join& each, const TargetId& target) const {
  const auto workload = watched_->find(target);
  TargetId key{target.name_space, each.name_label.empty() ? "" : target.name};
  for (const auto& [series_label, label] : each.labels) {
    if (!workload || !workload->labels.contains(label)) {
      return make_fault(FaultKind::ambiguous,
                        fmt::format("the workload has no label {} to tell its series by", quote(label)));
    }
    Join::extend(key.name, workload->labels.at(label));
  }
  return key;
}

const std::optional<Fault>& Inputs::census_failure() const {
  return rule_->watch ? watched_->lost : answer(rule_->current).failure();
}

std::vector<TargetId> Inputs::census() const {
  std::vector<TargetId> targets;
  if (rule_->watch) {
    std::ranges::copy_if(std::views::keys(watched_->workloads), std::back_inserter(targets),
                         [&](const TargetId& target) { return in_census(target); });
    return targets;
  }
  const KeyIndex& keys = answer(rule_->current).groups();
  targets.reserve(keys.size());
  for (std::size_t number = 0; number < keys.size(); ++number) {
    const auto [name_space, name] = keys[number];
    targets.push_back({name_space.empty() ? rule_->name_space : std::string(name_space), std::string(name)});
  }
  std::ranges::sort(targets);
  return targets;
}

std::size_t Inputs::census_size() const {
  if (!rule_->watch) {
    return answer(rule_->current).groups().size();
  }
  return watched_->tense == Tense::present ? watched_->workloads.size() : census().size();
}

bool Inputs::in_census(const TargetId& target) const {
  if (!rule_->watch) {
    return !values(rule_->current, target).empty();
  }
  return watched_->workloads.contains(target) &&
         (watched_->tense == Tense::present || read_past(Fact::current, target));
}

std::optional<Fault> judge_freshness(const Query& query, bool has_series, const Answer& times,
                                     std::span<const double> timestamps, WallTime now) {
  if (const auto& failure = times.failure()) {
    return Fault{failure->kind, "`timestamp`: " + failure->detail};
  }
  return has_series || !timestamps.empty() ? breaker::judge_age(timestamps, query.max_age, now)
                                           : std::nullopt;
}

}  // namespace trimtab::rules
