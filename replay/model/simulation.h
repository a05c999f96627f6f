#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "replay/model/workload_model.h"
#include "rules/freezes.h"
#include "rules/target/decision.h"

namespace trimtab::replay {

/// One cycle of one target or pool. It is valid only during the call that it is given to.
struct Outcome {
  const rules::Decision& decision;
  /// Reads the data as it was, before a model changed it.
  const rules::Observer& recorded;
  /// The replicas that really ran. Absent if the data has no count, or it cannot be read.
  std::optional<Replicas> actual;
  /// After the decision. Null until a count has been read.
  const Workload* workload;
  /// A pool has these, in their order, and no workload of its own.
  std::vector<Outcome> variants;
  /// As the workload's model has it.
  std::optional<double> demand;
  /// Of a pool's model, in this cycle.
  Requests requests;
};

struct Simulation {
  /// The trace's, or copies of them with other settings.
  rules::Rules rules;
  Period period;
  Models models;
  /// New targets first get the state that a daemon which started with the period would have, if the trace
  /// goes back.
  bool warm_start = false;
  /// Those that are in force in a cycle. Without it, there are none.
  std::function<rules::Freezes(WallTime time)> freezes;

  /// In each cycle: for each target in the order of their names, and then for each pool.
  std::function<void(const Outcome&)> on_outcome;
  /// After those, with the targets that their fleets have retired. Returns whether to go on.
  std::function<bool(WallTime time, std::span<const TargetId> retired)> on_cycle;
};

/// Runs the daemon's own scheduler and engine on a trace, with a model in place of each workload.
Result<void> simulate(Trace& trace, const Simulation& simulation);

}  // namespace trimtab::replay
