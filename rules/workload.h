#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/fault.h"
#include "core/replicas.h"
#include "core/selector.h"
#include "core/target_id.h"
#include "core/time.h"
#include "rules/policy/query.h"

namespace trimtab::rules {

struct Kind {
  /// Empty for the core API.
  std::string group;
  std::string name;

  auto operator<=>(const Kind&) const = default;
};

/// An object in a target's namespace.
struct Workload {
  Kind kind;
  std::string version;
  std::string name;

  std::string api_version() const { return kind.group.empty() ? version : kind.group + '/' + version; }
  std::string path() const { return kind.name + '/' + name; }
  bool operator==(const Workload&) const = default;
};

/// Which workloads a rule takes its facts from.
struct WorkloadSelector {
  enum class StateFrom : std::uint8_t { nowhere, label, annotation, temporal };

  Kind kind;
  /// For a fleet. No namespaces means all.
  std::string selector_text;
  Selector selector;
  std::vector<std::string> namespaces;
  StateFrom state_from = StateFrom::nowhere;
  /// Of the label or the annotation.
  std::string state_key;
  /// Trimtab's own gauge, which is all that is known of past counts.
  Query recorded;
};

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

/// The workloads of one rule. While a watch is lost they are the last that were known.
struct WorkloadCache {
  std::map<TargetId, std::shared_ptr<const WorkloadFacts>> workloads;
  /// Why the workloads themselves, their version states or their HPAs are not up to date.
  std::optional<Fault> lost;
  std::optional<Fault> states_lost;
  std::optional<Fault> autoscalers_lost;
  Tense tense = Tense::present;

  static WorkloadCache unknown(Fault why) {
    return {.lost = why, .states_lost = why, .autoscalers_lost = std::move(why)};
  }

  /// Null if it has none.
  std::shared_ptr<const WorkloadFacts> find(const TargetId& target) const;
  /// `Fact::state` is read by `state_of`.
  Verdict read(Fact fact, const TargetId& target) const;
  tl::expected<std::string, Fault> state_of(const TargetId& target, const WorkloadSelector& watch) const;
};

}  // namespace trimtab::rules
