#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "breaker/breaker.h"
#include "core/enum.h"
#include "core/fault.h"
#include "core/memory/boxed.h"
#include "core/memory/small_vector.h"
#include "core/target_id.h"
#include "core/time.h"
#include "rules/budget/room.h"
#include "rules/forecast/forecast_reading.h"
#include "rules/observation/workload.h"
#include "rules/policy/policy.h"
#include "rules/policy/rule_queries.h"
#include "rules/signal/interpretation.h"
#include "rules/target/annotations.h"
#include "rules/target/count_change.h"
#include "rules/target/reason.h"

namespace trimtab::rules {

/// What became of a reading.
BOOST_DEFINE_FIXED_ENUM_CLASS(
    ReadingStatus, std::uint8_t, believed,
    /// A fault that the breaker hears of.
    faulty,
    /// A fault for which something else stands in fully: a fallback query, or the last known state.
    covered,
    /// Empty or NaN where that is to be expected, and no fault.
    absent)

/// To the second, so that it fits in what would be a `Reading`'s padding.
using ShortTime = std::chrono::sys_time<std::chrono::duration<std::uint32_t>>;

/// One query's verdict for one target in this cycle, and what earlier cycles left.
struct Reading {
  /// Points into the rule, or is one of `fact`.
  std::string_view name;
  Verdict verdict;
  ReadingStatus status = ReadingStatus::believed;
  /// How many cycles it counts for; 0 if an earlier cycle has read the same sample.
  std::uint8_t weight = 1;
  /// It has had a series.
  bool seen : 1 = false;
  /// It is of a signal, a guard or `activity`, and not of the workload's counts or bounds.
  bool is_about_load : 1 = false;
  /// It is a guard that stops a scale-up now.
  bool brakes : 1 = false;
  /// Both are of a signal, when its query was last not skipped: no stored series was known to be behind it,
  /// and it had no answer or no fresh sample.
  bool is_silent : 1 = false;
  bool is_gap : 1 = false;
  /// While it is a fault: the first of the cycles in a row in which it has been one.
  ShortTime faulty_since;
  /// Null until there has been one.
  std::shared_ptr<const FaultCounts> faults_seen;
  std::optional<double> last_accepted;

  bool is_fault() const { return status == ReadingStatus::faulty || status == ReadingStatus::covered; }
};

struct Want {
  Replicas replicas;
  Reason reason;
};

struct SignalReading : Reading {
  /// What the want is worked out from: the verdict's value, or a fallback's.
  std::optional<double> value;
  /// The one in force.
  double goal = 1;
  /// How many pods that is the sum of; 0 if it is no such sum.
  std::uint32_t pods = 0;
  /// It is what there is of a partial reply.
  bool is_lower_bound = false;
  std::optional<Want> want;
  /// Null for a plain total.
  std::shared_ptr<const Interpretation> interpretation;

  /// A fallback stands in for it.
  bool degraded() const { return !verdict && value && !is_lower_bound; }
};

/// The minimum that `at_least` gives.
struct Floor {
  Replicas count;
  /// The desired replicas or units of what it follows. While that has none, the minimum stays where it was.
  std::optional<double> source;
};

/// An observation that has been screened: what is believed of one target or pool in one cycle.
struct Readings {
  TargetId target;
  std::shared_ptr<const ScalingPolicy> policy;
  Moment time;

  /// The last that was known of a watched workload, and of its annotations if it has any.
  std::shared_ptr<const WorkloadFacts> workload;
  std::shared_ptr<const Annotations> annotations;
  bool watched = false;
  bool paused = false;
  /// Each is set while it is in force.
  std::optional<Replicas> pin;
  std::optional<WallTime> frozen_until;
  /// The policy has a way to tell a rollout.
  bool has_rollout = false;
  /// A variant has its pool's.
  breaker::State breaker = breaker::State::closed;
  /// Lasting bad data about the load is what has opened it.
  bool tripped_by_load = false;
  /// Set if `current` is not what it was.
  std::optional<CountChange> change;

  Reading current;
  /// The other facts that the policy asks for, a pool's variants, the guards, and the signals' further
  /// queries.
  std::vector<Reading> checks;
  /// In the order of `policy->signals`.
  SmallVector<SignalReading, 1> signals;
  /// The last version state that was read.
  Boxed<std::string> state;
  Bounds bounds;
  Boxed<Floor> at_least;
  /// From `min_from` and `max_from`, as they could last be read.
  BoundsOverride queried_bounds;
  /// Null unless it has a budget.
  std::shared_ptr<const BudgetRoom> budget;
  /// Null unless the policy has one.
  std::shared_ptr<const ForecastReading> forecast;

  /// Some bound that it can have, by its policy or its annotations, is 0.
  bool allows_zero() const;
  BoundsOverride annotated_bounds() const { return annotations ? annotations->bounds : BoundsOverride{}; }
  std::span<const std::string> annotation_problems() const;
  /// The signal's own, or an annotation's.
  double goal_of(const Signal& signal) const;
  /// What `bounds` should be, under the schedules that are active.
  Bounds bounds_in_force(const BoundsOverride& scheduled) const;
  /// The kinds of fault among these readings that nothing stands in for.
  FaultSet own_faults() const;
  /// A query had to wait its turn, so that these are not all that there is to know.
  bool was_skipped() const { return (own_faults() & only(FaultKind::skipped)).any(); }
  const Reading* find_check(std::string_view name) const;
  /// The value of a fact or a guard, if it is believed.
  std::optional<double> value_of(std::string_view name) const;
  /// The guard that stops a scale-up; null if none does.
  const Reading* brake() const;
  bool rolling_out() const { return has_rollout && value_of(fact::rollout).value_or(0) != 0; }

  void for_each_reading(auto&& visit) const {
    visit(current);
    for (const SignalReading& reading : signals) {
      visit(reading);
    }
    for (const Reading& reading : checks) {
      visit(reading);
    }
  }
};

}  // namespace trimtab::rules
