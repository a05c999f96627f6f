#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "breaker/breaker.h"
#include "core/labels.h"
#include "core/memory/boxed.h"
#include "core/target_id.h"
#include "rules/policy/bounds.h"
#include "rules/policy/budget.h"
#include "rules/policy/capacity.h"
#include "rules/policy/forecast.h"
#include "rules/policy/rate_limit.h"
#include "rules/policy/signal.h"
#include "rules/policy/workload_selector.h"

namespace trimtab::rules {

/// How the count may move in one direction.
struct Shaping {
  double tolerance = 0;
  Duration window{};
  RateLimit limit;

  bool operator==(const Shaping&) const = default;
};

/// A minimum that follows the decision of another target or pool.
struct AtLeast {
  /// An empty namespace is the target's own.
  TargetId of;
  double ratio = 1;

  TargetId source_for(const TargetId& target) const {
    return {of.name_space.empty() ? target.name_space : of.name_space, of.name};
  }
  bool operator==(const AtLeast&) const = default;
};

/// How one count is decided and published, whether it is a target's replicas or a pool's demand.
struct ScalingPolicy {
  Labels labels;
  /// The prefixes under which it has llm-d's gauges too.
  std::vector<std::string> compat;
  /// For the label of those gauges.
  std::string accelerator;
  bool write = false;
  /// It is decided as if it were applied, beside whatever really scales the workload.
  bool shadow = false;
  /// Those of its Autoscaler, which the workload's own replace.
  Labels annotations;
  CountScale scale;

  std::vector<Signal> signals;
  std::vector<Guard> guards;
  Boxed<Query> activity;
  Boxed<ForecastPolicy> forecast;

  BoundsPolicy bounds;
  std::optional<AtLeast> at_least;
  Shaping scale_up;
  Shaping scale_down{.tolerance = 0.1, .window = std::chrono::minutes(5)};
  /// How long a rollout may defer a scale-down.
  Duration max_defer{};
  breaker::Settings breaker;

  Duration interval = std::chrono::seconds(15);
  Duration settle = std::chrono::minutes(2);
  Duration idle_after = std::chrono::minutes(5);

  /// The count that one replica is, or for a pool one unit of capacity.
  Replicas unit() const { return scale.parts_in_a_unit; }
  double in_units(double count) const { return count / unit(); }
  bool allows_zero() const { return bounds.widest().min == 0; }
  /// Those by which an HPA selects the target.
  Labels labels_of(const TargetId& target) const;
  /// The same for llm-d's gauges, as they are exported or, with `as_scraped`, as an HPA may find them.
  Labels compat_labels_of(const TargetId& target, bool as_scraped) const;
  bool operator==(const ScalingPolicy&) const = default;
};

/// The watched workload tells it, in place of a query.
struct KubernetesField {
  bool operator==(const KubernetesField&) const = default;
};

using FactSource = std::variant<Query, KubernetesField>;

/// The policy for a workload, with where the facts about that come from.
struct TargetPolicy : ScalingPolicy {
  std::variant<Query, WorkloadSelector> current;
  std::optional<FactSource> ready;
  std::optional<FactSource> rollout;
  std::optional<FactSource> state;
  /// Further bounds, inside the others.
  Boxed<Query> min_from;
  Boxed<Query> max_from;
  std::optional<BudgetUse> budget;
  std::optional<Workload> workload;
  /// Its workload stays in any fleet that matches it.
  bool yields_to_fleets = false;
  /// How long a target is kept once no rule lists it.
  Duration forget_after = std::chrono::minutes(15);

  /// Null unless the count comes from Kubernetes.
  const WorkloadSelector* watch() const { return std::get_if<WorkloadSelector>(&current); }
  WorkloadSelector* watch() { return std::get_if<WorkloadSelector>(&current); }
  bool operator==(const TargetPolicy&) const = default;
};

}  // namespace trimtab::rules
