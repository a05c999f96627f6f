#pragma once

#include <optional>
#include <span>
#include <vector>

#include "replay/model/stock_hpa.h"
#include "replay/score/score.h"

namespace trimtab::replay {

/// A stock HPA whose targets are so many times the policy's.
struct TunedHpa {
  double factor;
  Score score;
};

/// Keeps what a stock HPA has read of one target, so that it can be run again with other targets.
class HpaTrial {
 public:
  struct Setup {
    Replicas count;
    rules::Bounds bounds;
    Duration startup;
    Duration interval;
  };

  /// Before the first cycle, and before the first after a gap.
  void begin(Setup setup, Moment time) { stretches_.push_back({setup, time}); }
  void add_cycle(std::span<const StockHpa::Metric> metrics, double demand);

  Score run(double factor) const;
  /// That whose replica-hours are nearest. None if it has no cycle.
  std::optional<TunedHpa> at_cost(double replica_hours) const;

 private:
  struct Cycle {
    /// Where its metrics end.
    std::size_t end;
    double demand;
  };
  struct Stretch {
    Setup setup;
    Moment first;
    std::vector<StockHpa::Metric> metrics;
    std::vector<Cycle> cycles;
  };

  std::vector<Stretch> stretches_;
};

}  // namespace trimtab::replay
