#pragma once

#include <map>
#include <optional>
#include <vector>

#include "replay/explain/own_gauges.h"
#include "rules/freezes.h"

namespace trimtab::replay {

/// What Kubernetes had told the daemon about some targets in each cycle, as far as its gauges show.
class Timeline {
 public:
  struct Facts {
    /// After the cycle.
    std::optional<Replicas> count;
    std::optional<Replicas> pin;
    std::optional<WallTime> frozen_until;
    bool paused = false;
  };

  static Result<Timeline> read(const OwnGauges& gauges, const std::vector<TargetId>& targets,
                               const Period& period);

  /// Empty where nothing was recorded.
  Facts at(const TargetId& target, WallTime cycle) const;
  std::optional<Replicas> first_count(const TargetId& target) const;
  rules::Freezes freezes_at(WallTime cycle) const;

 private:
  std::map<TargetId, std::map<WallTime, Facts>> facts_;
};

}  // namespace trimtab::replay
