#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "breaker/breaker.h"
#include "breaker/fault.h"
#include "core/target_id.h"
#include "core/time.h"
#include "rules/rule.h"

namespace trimtab::rules {

enum class Direction : std::uint8_t { up, down };
enum class Cause : std::uint8_t { decision, drift };
enum class Action : std::uint8_t { up, down, no_change };
enum class Stage : std::uint8_t { recommendation, window, breaker, bounds };

enum class Reason : std::uint8_t {
  signal,
  tolerance,
  starting,
  scale_down_window,
  breaker_hold,
  breaker_max,
  recovery_hold,
  min_replicas,
  max_replicas,
  current_unknown,
};

inline constexpr std::array<std::string_view, 10> reason_names{
    "signal",      "tolerance",     "starting",     "scale_down_window", "breaker_hold",
    "breaker_max", "recovery_hold", "min_replicas", "max_replicas",      "current_unknown"};

std::string_view name(Direction direction);
std::string_view name(Cause cause);
std::string_view name(Action action);
std::string_view name(Stage stage);
std::string_view name(Reason reason);

/// A change that `current` showed.
struct CountChange {
  Direction direction;
  Cause cause;
};

class ChangeCounts {
 public:
  std::uint32_t& operator[](CountChange change) { return counts_.at(index(change)); }
  std::uint32_t operator[](CountChange change) const { return counts_.at(index(change)); }

 private:
  static std::size_t index(CountChange change) {
    return (static_cast<std::size_t>(change.direction) * 2) + static_cast<std::size_t>(change.cause);
  }

  std::array<std::uint32_t, 4> counts_{};
};

/// One query's verdict for one target in this cycle, and what earlier cycles left.
struct Reading {
  breaker::Verdict verdict;
  std::optional<double> last_accepted;
  /// Indexed by `FaultKind`.
  std::array<std::uint32_t, breaker::fault_names.size()> faults_seen{};
};

struct SignalReading : Reading {
  std::optional<Replicas> wants;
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

struct Counts {
  Replicas current;
  Replicas desired;
  /// What the believed signals ask for. While there is none, the last such count.
  Replicas recommended;

  double ratio() const { return current == 0 ? desired : static_cast<double>(desired) / current; }
};

/// Everything about one target in one cycle. It never changes, so any thread may read it.
struct Decision {
  TargetId target;
  std::shared_ptr<const Rule> rule;
  Moment time;

  Reading current;
  /// In the order of `rule->signals`.
  std::vector<SignalReading> signals;
  breaker::State breaker = breaker::State::closed;
  Bounds bounds;
  /// Absent, like the steps, until the workload's count has been read once.
  std::optional<Counts> counts;
  std::vector<Step> steps;

  std::optional<CountChange> change;
  ChangeCounts changes_seen;

  /// From current to desired.
  Action action() const;
  Reason reason() const;
  /// The step that `reason` comes from.
  const Step* deciding_step() const;
  bool faulty() const;
  /// Calls `visit(name, reading)` for the count and for each signal.
  void for_each_reading(auto&& visit) const {
    visit(std::string_view("current"), current);
    for (std::size_t index = 0; index < signals.size(); ++index) {
      visit(std::string_view(rule->signals[index].name), signals[index]);
    }
  }
};

}  // namespace trimtab::rules
