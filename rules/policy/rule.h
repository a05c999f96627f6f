#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "breaker/breaker.h"
#include "breaker/jump.h"
#include "core/labels.h"
#include "core/target_id.h"
#include "rules/policy/bounds.h"
#include "rules/policy/pool_settings.h"
#include "rules/policy/query.h"
#include "rules/policy/rate_limit.h"
#include "rules/workload.h"

namespace trimtab::rules {

struct Signal {
  enum class Kind : std::uint8_t {
    /// A load that replicas share: `goal` is what one carries.
    total,
    /// A level such as latency: `goal` is the setpoint.
    level,
  };

  std::string name;
  Query query;
  Kind kind = Kind::total;
  double goal = 1;
  /// Set if it has one series a pod.
  std::optional<int> pods_per_replica;
  bool optional = false;
  breaker::JumpSettings jump;
  std::variant<std::monostate, Query, double> fallback;
  /// Set for the signal that a pool works out from its pods. Its value is in units of capacity.
  std::optional<Saturation> saturation;

  /// The value that one replica is good for under the goal in force. A level that is not a sum over pods has
  /// none.
  std::optional<double> per_replica(double goal_in_force) const;
  bool has_fallback() const { return fallback.index() != 0; }
};

struct Guard {
  std::string name;
  Query query;
  breaker::GuardBounds bounds;
};

/// How the count may move in one direction.
struct Shaping {
  double tolerance = 0;
  Duration window{};
  RateLimit limit;
};

/// One `[[target]]`, `[[pool]]` or `[[pool.variant]]` of the configuration. All the targets of a fleet share
/// it.
struct Rule {
  /// `file:line`, for messages.
  std::string origin;
  /// A fleet has none: its targets are its workloads, or the series of `current`.
  std::optional<std::string> name;
  std::string name_space = "default";
  std::optional<Workload> workload;
  std::optional<WorkloadSelector> watch;
  bool write = false;
  Labels labels;
  std::optional<PoolSettings> pool;
  std::optional<Membership> member_of;
  /// The prefixes under which its targets have llm-d's gauges too.
  std::vector<std::string> compat;

  Query current;
  std::optional<Query> ready;
  std::optional<Query> rollout;
  std::optional<Query> activity;
  std::optional<Query> state;
  std::vector<Signal> signals;
  std::vector<Guard> guards;

  BoundsPolicy limits;
  std::optional<AtLeast> at_least;
  Shaping scale_up{.limit = {.replicas = 4, .percent = 1000}};
  Shaping scale_down{.tolerance = 0.1, .window = std::chrono::minutes(5), .limit = {.percent = 100}};
  /// How long `rollout` may defer a fall.
  Duration max_defer{};
  breaker::Settings breaker;
  Duration interval = std::chrono::seconds(15);
  Duration settle = std::chrono::minutes(2);
  Duration idle_after = std::chrono::minutes(5);
  Duration forget_after = std::chrono::minutes(15);

  bool is_fleet() const { return !name; }
  /// Not for a fleet.
  TargetId id() const { return {name_space, name.value_or("")}; }
  /// What one unit of its counts is: a replica, or for a pool a unit of capacity.
  Replicas unit() const { return pool ? pool->parts_in_a_unit : 1; }
  double in_units(double count) const { return count / unit(); }
  /// The count that its smallest replica is.
  Replicas one_replica() const;
  bool allows_zero() const { return limits.widest().min == 0; }
  /// Those by which an HPA selects one of its targets.
  Labels labels_of(const TargetId& target) const;
  /// The same for llm-d's gauges, as they are exported or, with `as_scraped`, as an HPA may find them.
  Labels compat_labels_of(const TargetId& target, bool as_scraped) const;
  QuerySet needs(Tense tense = Tense::present) const;
};

using Rules = std::vector<std::shared_ptr<const Rule>>;

}  // namespace trimtab::rules
