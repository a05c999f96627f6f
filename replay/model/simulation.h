#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "replay/model/workload.h"
#include "rules/engine.h"

namespace trimtab::replay {

/// How a query's answer bears on the simulated workload. It matters for `current`, `ready` and per-pod
/// signals.
enum class Origin : std::uint8_t {
  /// It is of the workload that really ran, and is carried over to the simulated one.
  recorded,
  /// The data has no such count, or has one number for all pods.
  assumed,
  /// It is taken as it is.
  given,
};

/// One cycle's data.
struct Frame {
  WallTime time;
  const rules::Answers& answers;
  const std::function<Origin(const rules::Query&)>& origin;
};

/// Nothing sets the clock of a simulation, so both of a moment's agree.
inline Moment moment_at(WallTime time) {
  return {Instant(time.time_since_epoch()), time};
}

/// The engine, with workloads that take on each decision at once.
class Simulation {
 public:
  struct Settings {
    /// Otherwise the recorded count, or else what the first values want.
    std::optional<Replicas> start;
    Duration startup{};
  };

  /// One target's cycle. It is valid only during the call.
  struct Outcome {
    const rules::Decision& decision;
    /// The data as it was, before it was carried over.
    const rules::Inputs& recorded;
    /// Absent if the data has no count, or it cannot be read.
    std::optional<Replicas> actual;
    /// After the decision. Null until a count has been read.
    const Workload* workload;
    /// A pool has these, in their order, and no workload of its own.
    std::vector<Outcome> variants;
  };

  Simulation(rules::Rules rules, Settings settings);

  /// For a warm start, before the first cycle.
  rules::Engine& engine() { return engine_; }

  /// Tells of each target, in the order of their names, and then of each pool. Returns those that their
  /// fleets have retired.
  std::vector<TargetId> run_cycle(const Frame& frame, const std::function<void(const Outcome&)>& observe);

 private:
  struct Subject {
    const Frame& frame;
    const rules::Inputs& recorded;
    const TargetId& target;
  };

  Outcome outcome_of(const rules::Decision& decision, const Frame& frame);
  Replicas first_count(const Subject& subject) const;
  void amend(const Subject& subject, const rules::Query& query, breaker::Measurement& measured);
  void amend_current(const Subject& subject, Verdict& verdict);

  rules::Policy policy_;
  std::vector<std::size_t> order_;
  Settings settings_;
  rules::Engine engine_;
  std::unordered_map<const rules::Rule*, std::size_t> jobs_;
  std::map<TargetId, Workload> workloads_;
  /// Those for which the data has had a count.
  std::set<TargetId> counted_;
  /// Of the cycle under way, for each rule.
  std::vector<rules::Inputs> recorded_;
};

}  // namespace trimtab::replay
