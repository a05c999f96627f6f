#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rules/observation/answer.h"
#include "rules/observation/observation.h"
#include "rules/observation/pod_series.h"
#include "rules/policy/policy.h"

namespace trimtab::rules {

/// Makes observations out of what a cycle has brought for one rule. What it is given has to outlive it.
class Observer {
 public:
  /// `pods` is null unless they are watched.
  Observer(const ScalingPolicy& policy, const Answers& answers, Moment now, CountSource source,
           const PodDirectory* pods = nullptr);

  Moment now() const { return now_; }

  /// The signals, guards and activity, other than `saturation`, which a pool works out. `workload` is for
  /// joins on its labels, and may be null.
  Observation observe_load(const TargetId& target, const WorkloadFacts* workload = nullptr) const;
  /// Judges what a query says about a target, its age included.
  breaker::Measurement measure(const Query& query, const TargetId& target, const WorkloadFacts* workload,
                               bool per_pod = false) const;
  /// The values of the target's series, as they came.
  std::vector<double> values(const Query& query, const TargetId& target, const WorkloadFacts* workload) const;

 protected:
  /// The values of the target's series, with why they say nothing, if they do not.
  struct Series {
    std::span<const double> values;
    std::optional<Fault> fault;
    /// Set if the pods are known, and then `values` are these.
    std::optional<PodSeries> of_pods;
    std::optional<double> timestamp;

    breaker::Measurement judge(const Query& query, bool per_pod = false) &&;
  };

  Series find_series(const Query& query, const TargetId& target, const WorkloadFacts* workload) const;
  TextVerdict read_text(const Query& query, const TargetId& target, const WorkloadFacts* workload) const;
  const Answer& answer(const Query& query) const { return *answers_[query].value; }
  CountSource source() const { return source_; }

 private:
  Series select(const Answer& answer, const Query& query, const TargetId& target,
                const WorkloadFacts* workload) const;
  tl::expected<std::span<const ReadyPod>, Fault> pods_of(const WorkloadFacts* workload) const;
  SignalObservation observe_signal(const Signal& signal, const TargetId& target,
                                   const WorkloadFacts* workload) const;

  const ScalingPolicy& policy_;
  const Answers& answers_;
  const PodDirectory* pods_;
  Moment now_;
  CountSource source_;
  BoundsOverride scheduled_;
};

/// The same for workloads, whose facts come from queries or from Kubernetes. Of the past, Kubernetes knows
/// nothing, so there a watched workload's count is the one that Trimtab recorded.
class TargetObserver : public Observer {
 public:
  TargetObserver(const TargetPolicy& policy, const Answers& answers, const WorkloadCache& workloads,
                 Moment now, CountSource source)
      : Observer(policy, answers, now, source, workloads.pods.get()),
        policy_(policy),
        workloads_(workloads) {}

  const TargetPolicy& policy() const { return policy_; }
  Observation observe(const TargetId& target) const;

  /// Why it cannot be told which targets a fleet has, if it cannot.
  const std::optional<Fault>& discovery_error() const;
  /// The targets that a fleet has in this cycle, in order. `name_space` is for series that name none.
  std::vector<TargetId> members(const std::string& name_space) const;
  std::size_t member_count() const;
  bool lists(const TargetId& target) const;

 private:
  void observe_queried(Observation& observation, const Query& current) const;
  void observe_watched(Observation& observation, const WorkloadSelector& watch,
                       std::shared_ptr<const WorkloadFacts> workload) const;
  Verdict watched_count(const TargetId& target, const WorkloadFacts* workload) const;

  const TargetPolicy& policy_;
  const WorkloadCache& workloads_;
};

/// None if the workload's count cannot be read.
std::optional<WorkloadUpdate> observe_update(const TargetPolicy& policy, const WorkloadCache& workloads,
                                             const TargetId& target);

}  // namespace trimtab::rules
