#pragma once

#include <array>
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
#include "core/small_vector.h"
#include "core/target_id.h"
#include "core/time.h"
#include "rules/policy/rule.h"
#include "rules/target/annotations.h"
#include "rules/write/write_status.h"

namespace trimtab::rules {

BOOST_DEFINE_FIXED_ENUM_CLASS(Cause, std::uint8_t, decision, drift)
BOOST_DEFINE_FIXED_ENUM_CLASS(Action, std::uint8_t, up, down, no_change)
BOOST_DEFINE_FIXED_ENUM_CLASS(Stage, std::uint8_t, recommendation, window, rate_limit, breaker, rollout, zero,
                              bounds, pause, share)

BOOST_DEFINE_FIXED_ENUM_CLASS(Reason, std::uint8_t, signal, tolerance, missing_pods, activity, idle,
                              no_signal, starting, scale_down_window, scale_up_window, rate_limit,
                              breaker_hold, breaker_max, breaker_fallback, breaker_webhook, recovery_hold,
                              rollout, idle_wait, min_replicas, max_replicas, parked, paused, at_least,
                              standing_in, awaiting_ready, current_unknown)

/// The names of the readings that are neither signals nor guards.
namespace fact {
inline constexpr std::string_view current = "current";
inline constexpr std::string_view ready = "ready";
inline constexpr std::string_view rollout = "rollout";
inline constexpr std::string_view activity = "activity";
inline constexpr std::string_view state = "state";
inline constexpr std::array all{current, ready, rollout, activity, state};
}  // namespace fact

/// What became of a reading.
BOOST_DEFINE_FIXED_ENUM_CLASS(
    ReadingStatus, std::uint8_t, believed,
    /// A fault that the breaker hears of.
    faulty,
    /// A fault for which something else stands in fully: a fallback query, or the last known state.
    covered,
    /// Empty or NaN where that is to be expected, and no fault.
    absent)

/// A change that `current` showed.
struct CountChange {
  Direction direction;
  Cause cause;
};

class ChangeCounts {
 public:
  std::uint32_t& operator[](CountChange change) { return counts_.at(index(change)); }
  std::uint32_t operator[](CountChange change) const { return counts_.at(index(change)); }

  /// Each kind that has been seen, with its count.
  void for_each(const auto& visit) const {
    for (const auto direction : {Direction::up, Direction::down}) {
      for (const auto cause : {Cause::decision, Cause::drift}) {
        if (const std::uint32_t count = (*this)[{direction, cause}]; count > 0) {
          visit(CountChange{direction, cause}, count);
        }
      }
    }
  }

 private:
  static std::size_t index(CountChange change) {
    return (static_cast<std::size_t>(change.direction) * 2) + static_cast<std::size_t>(change.cause);
  }

  std::array<std::uint32_t, 4> counts_{};
};

/// One query's verdict for one target in this cycle, and what earlier cycles left.
struct Reading {
  /// Points into the decision's rule, or is one of `fact`.
  std::string_view name;
  Verdict verdict;
  ReadingStatus use = ReadingStatus::believed;
  FaultCounts faults_seen{};
  std::optional<double> last_accepted;

  bool is_fault() const { return use == ReadingStatus::faulty || use == ReadingStatus::covered; }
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
  /// It has had a series.
  bool seen = false;
  std::optional<Want> want;

  bool degraded() const { return !verdict && value; }
};

/// The count after one stage of the decision.
struct Step {
  Stage stage;
  Replicas replicas;
  /// Set if this stage, and not an earlier one, accounts for `replicas`.
  std::optional<Reason> reason;
  /// When a hold ends, as things stand.
  std::optional<WallTime> until;
};

using Steps = SmallVector<Step, 5>;

struct Counts {
  Replicas current;
  Replicas desired;
  /// What the believed signals ask for. While there is none, the last such count.
  Replicas recommended;

  double ratio() const { return current == 0 ? desired : static_cast<double>(desired) / current; }
};

/// What a pool has allotted to one of its variants, in replicas.
struct Share {
  Replicas count = 0;
  /// Its count in the mix that the pool is on its way to.
  Replicas goal = 0;
  /// Set if `count` is above that for the sake of another variant.
  std::optional<Reason> reason;
  Replicas current = 0;
  Replicas ready = 0;
  /// Those of `count` that stay unready, or whose write is refused.
  Replicas unobtainable = 0;
};

/// The floor that `at_least` gives.
struct Floor {
  Replicas count;
  /// The desired replicas or units of what it follows. While that has none, the floor stays where it was.
  std::optional<double> source;
};

/// Everything about one target or pool in one cycle. It never changes, so any thread may read it.
struct Decision {
  TargetId target;
  std::shared_ptr<const Rule> rule;
  Moment time;

  /// The last that was known of a watched workload, and of its annotations if it has any.
  std::shared_ptr<const WorkloadFacts> workload;
  std::shared_ptr<const Annotations> annotations;
  bool paused = false;

  Reading current;
  /// The other facts that the rule has queries for, then its guards.
  std::vector<Reading> checks;
  /// In the order of `rule->signals`.
  SmallVector<SignalReading, 1> signals;
  /// The last version state that was read.
  std::optional<std::string> state;

  breaker::State breaker = breaker::State::closed;
  Bounds bounds;
  std::optional<Floor> at_least;
  /// Of a pool, in the order of its variants.
  std::vector<Share> shares;
  /// Of a variant.
  std::shared_ptr<const Decision> pool;
  Share share;
  /// Absent, like the steps, until the workload's count has been read once.
  std::optional<Counts> counts;
  Steps steps;

  /// When the rollout first deferred the fall that is still wanted. It outlasts a hold by the breaker.
  std::optional<Instant> deferred_since;
  std::optional<CountChange> change;
  ChangeCounts changes_seen;
  /// Null unless a daemon writes it.
  std::shared_ptr<const WriteStatus> write;

  /// From current to desired.
  Action action() const;
  Reason reason() const;
  /// The step that `reason` comes from.
  const Step* deciding_step() const;
  /// A rollout is holding back a fall.
  bool deferred() const;
  /// Some bound that it can have, by its rule or its annotations, is 0.
  bool allows_zero() const;
  BoundsOverride annotated_bounds() const { return annotations ? annotations->bounds : BoundsOverride{}; }
  std::span<const std::string> annotation_problems() const;
  /// The signal's own, or an annotation's.
  double goal_of(const Signal& signal) const;

  /// What `bounds` should be, under the schedules that are active.
  Bounds bounds_in_force(const BoundsOverride& scheduled) const;

  /// The kinds of fault that the breaker hears of, which for a variant is its pool's.
  FaultSet faults() const;
  bool faulty() const { return faults().any(); }
  const Reading* find_check(std::string_view name) const;
  /// The value of a fact or a guard, if it is believed.
  std::optional<double> value_of(std::string_view name) const;

  void for_each_reading(auto&& visit) const { visit_readings(*this, visit); }
  void for_each_reading(auto&& visit) { visit_readings(*this, visit); }

 private:
  static void visit_readings(auto& self, auto& visit) {
    visit(self.current);
    for (auto& reading : self.signals) {
      visit(reading);
    }
    for (auto& reading : self.checks) {
      visit(reading);
    }
  }
};

/// Each is true if `after` has such trouble and `before`, which may be null, had none or another.
bool new_write_trouble(const Decision* before, const Decision& after);
bool new_annotation_problems(const Decision* before, const Decision& after);

}  // namespace trimtab::rules
