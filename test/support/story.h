#pragma once

#include <cstdint>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "test/support/model_hpa.h"
#include "test/support/scenario.h"

namespace trimtab::test {

/// What stays the same through a story.
struct Setting {
  Replicas start;
  Replicas min;
  Replicas max;
  int window_cycles;
  /// Replicas a cycle, both ways; 0 for no limit.
  int rate_limit;
  int action;
  bool dead_band;
  int lag;

  std::string toml() const;
};

/// A stretch of cycles. What happens once happens in the first.
struct Episode {
  enum class Event : std::uint8_t {
    none,
    nan,
    infinite,
    negative,
    empty,
    ambiguous,
    spike,
    dead_second_signal,
    dead_current,
    outage,
    stuck_hpa,
    rollout,
    drift,
    reload,
    restart,
    cold_restart,
    end_of_list
  };

  Event event;
  int cycles;
  double load;
  Replicas drift_to;
};

std::ostream& operator<<(std::ostream& out, const Setting& setting);
std::ostream& operator<<(std::ostream& out, const Episode& episode);

/// One cycle as it looked from outside.
struct Frame {
  Episode::Event event;
  Moment time;
  rules::Snapshot::Entry decision;
  /// What `current` showed, or would have shown.
  Replicas shown;
  /// What the workload had after the HPA's turn.
  Replicas replicas;
  /// After a reload or a restart, the lower of what was decided without this one and without any; else -1.
  Replicas undisturbed = -1;

  /// -1 if there is none.
  Replicas desired() const { return decision->counts ? decision->counts->desired : -1; }
};

/// Runs the engine in a loop with a model HPA. The signals are `load`, and `second`, which wants half as
/// much.
std::vector<Frame> play(const Setting& setting, std::span<const Episode> episodes);

}  // namespace trimtab::test
