#pragma once

#include <functional>
#include <vector>

#include "core/result.h"
#include "replay/score/score.h"
#include "replay/tune/candidate.h"

namespace trimtab::replay {

struct Trial {
  Candidate candidate;
  Score score;

  /// A pool's cost, or else the replica-hours.
  double price() const { return score.cost; }
  double unserved() const { return score.unserved_share().value_or(0); }
};

struct Goal {
  double unserved;
  std::int64_t most_changes;

  /// One that meets it is better than one that does not. Of two that do, the cheaper is; otherwise the
  /// nearer.
  bool prefers(const Trial& trial, const Trial& other) const;
  bool is_met_by(const Trial& trial) const {
    return trial.unserved() <= unserved && trial.score.changes <= most_changes;
  }
};

/// Two threads call it at once.
using TryCandidate = std::function<Result<Score>(const Candidate&)>;

/// Gives all that it has tried. `on_progress` hears of a share from 0 to 1, in the caller's thread.
Result<std::vector<Trial>> search(const Goal& goal, const TryCandidate& attempt,
                                  const std::function<void(double)>& on_progress);

}  // namespace trimtab::replay
