#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rules/forecast/forecast_memory.h"
#include "rules/forecast/spike_filter.h"
#include "rules/observation/observer.h"
#include "rules/policy/rule.h"

namespace trimtab::rules {

/// Teaches new forecasters the last week of a rule's targets, one minute at a time. The engine takes them
/// over only once that has ended.
class LoadHistory {
 public:
  /// The rule has a forecast.
  LoadHistory(Rule rule, WallTime present);
  /// With its latest readings.
  void add_target(const Readings& readings, Duration startup);

  const Rule& rule() const { return rule_; }
  std::size_t target_count() const { return targets_.size(); }
  /// Each has its place as its slot. The first `essential` are of the load itself.
  std::span<const Query> queries() const { return queries_; }
  std::size_t essential() const { return demands_; }
  Minute first() const { return end_ - LoadLog::length; }
  /// The first minute that it does not want.
  Minute end() const { return end_; }

  /// Oldest first. Some may be left out.
  void learn(const Answers& answers, Minute minute);
  void note_failure(std::string cause) { failure_ = std::move(cause); }
  const std::string& failure() const { return failure_; }

  /// Calls `take` with each target and its `LearnedPast`.
  void hand_over(const auto& take) && {
    for (auto& [id, target] : targets_) {
      take(id, std::move(target.past));
    }
  }

 private:
  struct Learner {
    LearnedPast past;
    /// For joins on its labels.
    std::shared_ptr<const WorkloadFacts> workload;
    /// For each of the essential queries, the value that is one replica's load.
    std::vector<double> per_replica;
    Duration startup;
    SpikeFilter spikes;
  };
  struct Source {
    const Signal* signal;
    bool is_own_query;
  };

  void add_demand(const Signal& signal);
  void add_query(Query query);
  Query own_gauge(std::string_view metric, const std::string& matchers) const;
  std::optional<double> load_of(const Observer& observer, const TargetId& id, const Learner& target) const;

  Rule rule_;
  Minute end_;
  std::vector<Query> queries_;
  std::size_t demands_ = 0;
  /// Of the queries that come first, and of those that follow them. They point into the rule.
  std::vector<Source> sources_;
  std::vector<const Guard*> guards_;
  /// The last query is for that.
  bool reads_startup_ = false;
  /// Of the first signal that is asked again.
  std::optional<breaker::JumpSettings> jump_;
  std::map<TargetId, Learner> targets_;
  std::string failure_;
};

}  // namespace trimtab::rules
