#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "breaker/screen.h"
#include "core/memory/small_vector.h"
#include "core/target_id.h"
#include "rules/budget/room.h"
#include "rules/observation/workload.h"
#include "rules/policy/bounds.h"
#include "rules/policy/capacity.h"

namespace trimtab::rules {

struct PodSample {
  double value;
  /// Absent unless pods are watched.
  std::optional<Duration> ready_for;
};

struct GuardObservation {
  Verdict verdict;
  /// The Unix time of the newest sample, if the query has `timestamp`.
  std::optional<double> timestamp;
};

struct SignalObservation {
  breaker::Measurement measured;
  bool has_series = false;
  /// Only if `measured` is a fault, and the signal has a fallback query.
  std::optional<breaker::Measurement> fallback;
  /// What there is of a total whose reply was partial.
  std::optional<breaker::Measurement> at_least;
  /// As for a guard.
  std::optional<double> timestamp;
  /// Of a per-pod signal, the good values that add up to it.
  std::vector<PodSample> pods;
  /// Of its `reporting` or `completed` query.
  std::optional<Verdict> companion;
};

struct WorkloadObservation {
  /// Null if the cluster has none, or has not told of it.
  std::shared_ptr<const WorkloadFacts> facts;
  /// An annotation that holds the version state, and so is no setting. It points into the policy.
  std::string_view state_key;
};

/// Where an observation's counts come from.
enum class CountSource : std::uint8_t {
  /// They answer to the decisions, as a running workload's do.
  live,
  /// The same for a workload that is simulated over a period of the past, of which no pause is known.
  replay,
  /// They are of a cycle before this process started, and were decided then.
  warm_start,
};

/// A target that is decided by its own signals.
struct Standalone {};

struct OfVariant {
  /// Set if the pool's signals are not of the replicas that `ready` counts, but of so many recorded ones.
  std::optional<Replicas> recorded_ready;
};

/// What a pool sees of its variants.
struct OfPool {
  /// For each, under its name, which points into the pool's rule: the first fault among its facts, or else
  /// its count.
  std::vector<std::pair<std::string_view, Verdict>> variants;
  /// What they can add up to.
  Capacity least;
  Capacity most;
  /// One of them could not be written, so the pool's change has gone as far as it will.
  bool change_failed = false;

  std::int64_t replicas = 0;
  /// Of the pods that the signals come from.
  std::int64_t ready_replicas = 0;
  Capacity ready_capacity;
  Capacity largest_ready;
  /// Those that report need more room, which forbids a scale-down whatever is still loading.
  bool saturated = false;
  /// With `saturation`, whose value goes by the count too: the units that the arriving tokens take.
  std::optional<double> arriving;
};

/// All that is seen of one target or pool in one cycle, before any of it is compared with earlier cycles. A
/// fact that the policy does not ask for is absent.
struct Observation {
  TargetId target;
  Moment time;
  CountSource source = CountSource::live;
  /// Of the schedules that are active.
  BoundsOverride scheduled;

  /// Whether `current`, or the cluster, has the target at all.
  bool listed = false;
  std::optional<WorkloadObservation> workload;
  Verdict current;
  std::optional<Verdict> ready;
  std::optional<Verdict> rollout;
  std::optional<Verdict> activity;
  std::optional<TextVerdict> state;
  std::optional<Verdict> min_from;
  std::optional<Verdict> max_from;
  std::optional<Verdict> budget_max_from;
  /// Both are in the order of the policy's.
  SmallVector<SignalObservation, 1> signals;
  std::vector<GuardObservation> guards;

  /// The desired replicas or units of what `at_least` is of, if that has any.
  std::optional<double> at_least_source;
  /// Null unless it has a budget. A warm start has none.
  std::shared_ptr<const BudgetRoom> budget;
  /// A forecast can ask for the history of its load.
  bool has_load_history = false;
  /// Another instance holds the Lease.
  bool standby = false;
  /// Set while a freeze is in force.
  std::optional<WallTime> frozen_until;
  std::variant<Standalone, OfVariant, OfPool> role;
};

/// What a watch event tells between two cycles.
struct WorkloadUpdate {
  WorkloadObservation workload;
  Replicas current;
  /// Each is set if the workload tells it, and not a query.
  std::optional<bool> rolling_out;
  std::optional<std::string> state;
  std::shared_ptr<const BudgetRoom> budget;
};

}  // namespace trimtab::rules
