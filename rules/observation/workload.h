#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/fault.h"
#include "core/notation/selector.h"
#include "core/replicas.h"
#include "core/target_id.h"
#include "core/time.h"
#include "rules/observation/pods.h"

namespace trimtab::rules {

/// A HorizontalPodAutoscaler.
struct Autoscaler {
  std::string name;
  Replicas min = 1;
  Replicas max = 1;
  /// Set if all that it does is to turn the value of one external metric, which this selects, into replicas.
  std::optional<Selector> follows;
  std::string metric;

  bool operator==(const Autoscaler&) const = default;
};

/// What Kubernetes says of one workload. It never changes, so any thread may read it.
struct WorkloadFacts {
  std::string name_space;
  Workload object;
  std::string uid;
  WallTime created;
  /// Only those that a rule reads.
  Labels labels;
  Labels annotations;

  /// Absent if the object has no count, and then `problem` says why.
  std::optional<Replicas> replicas;
  std::string problem;
  Replicas ready = 0;
  bool rolling_out = false;
  /// The field manager that set the count, if Kubernetes knows it.
  std::string manager;
  /// Of the spec, when the count was set.
  std::int64_t generation = 0;

  /// From its Temporal WorkerDeployment.
  std::optional<std::string> version_state;
  /// Only looked for where a rule writes.
  std::vector<Autoscaler> autoscalers;

  bool operator==(const WorkloadFacts&) const = default;
};

/// A version state, or the reason why there is none.
using TextVerdict = tl::expected<std::string, Fault>;

/// The workloads of one `RulePart`. While a watch is lost they are the last that were known.
struct WorkloadCache {
  std::map<TargetId, std::shared_ptr<const WorkloadFacts>> workloads;
  /// Why the workloads themselves, their version states or their HPAs are not up to date.
  std::optional<Fault> lost;
  std::optional<Fault> states_lost;
  std::optional<Fault> autoscalers_lost;
  /// The first list is on its way, which is no trouble until a cycle has to do without it.
  bool is_awaited = false;
  /// Null unless their pods are watched.
  std::shared_ptr<const PodDirectory> pods;

  static WorkloadCache unknown(Fault why) {
    return {.lost = why, .states_lost = why, .autoscalers_lost = std::move(why)};
  }
  static WorkloadCache not_listed() {
    WorkloadCache cache = unknown({FaultKind::unreachable, "Kubernetes has not listed the workloads yet"});
    cache.is_awaited = true;
    return cache;
  }

  /// Null if it has none.
  std::shared_ptr<const WorkloadFacts> find(const TargetId& target) const;
  /// Why the counts of what `find` has given cannot be read, if they cannot.
  std::optional<Fault> count_fault(const WorkloadFacts* workload) const;
  TextVerdict state_of(const WorkloadFacts* workload, const WorkloadSelector& watch) const;
};

}  // namespace trimtab::rules
