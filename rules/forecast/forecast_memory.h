#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rules/forecast/forecast_reading.h"
#include "rules/forecast/forecaster.h"
#include "rules/observation/observation.h"
#include "rules/startup_timer.h"
#include "rules/target/readings.h"

namespace trimtab::rules {

/// What a forecaster's loads mean. When that changes, what it has learned is void.
struct LoadBasis {
  struct Part {
    std::string promql;
    std::string source;
    /// The value that is one replica's load.
    double per_replica;

    bool operator==(const Part&) const = default;
  };
  /// For each signal that is demand.
  std::vector<Part> parts;

  static LoadBasis of(const Readings& readings);
  bool operator==(const LoadBasis&) const = default;
};

Reach reach_of(const ScalingPolicy& policy, Duration startup);
Minute minute_of(WallTime time);

/// What has been learned from one target's history.
struct LearnedPast {
  LoadBasis basis;
  std::unique_ptr<Forecaster> forecaster = std::make_unique<Forecaster>();
  /// As it was last recorded.
  std::optional<Duration> startup;
};

/// Feeds one target's believed load to its forecaster, and times its start-ups.
class ForecastMemory {
 public:
  /// For each cycle of a policy that has a forecast.
  ForecastReading follow(const Readings& readings, const Observation& observation);

  bool wants_history(Instant now) const;
  /// `failure` is empty if all of it could be read.
  void take_history(LearnedPast past, const Readings& readings, const std::string& failure);
  Startup startup(const ForecastPolicy& policy) const;

 private:
  void follow_basis(const Readings& readings, const Observation& observation);
  void time_startup(const Readings& readings);
  void learn(const Readings& readings, const Observation& observation);

  std::unique_ptr<Forecaster> forecaster_;
  LoadBasis basis_;
  /// What that was last made from.
  std::shared_ptr<const ScalingPolicy> policy_;
  std::shared_ptr<const Annotations> annotations_;

  HistoryState history_ = HistoryState::none;
  /// Of the wait for the history, or of the rest after it has failed.
  Instant wait_ends_;
  int failures_ = 0;
  std::string failure_;

  StartupTimer timer_;
  /// When some replica was last not ready.
  std::optional<Instant> last_starting_;
  /// The last few, oldest first.
  std::vector<Duration> startups_;
};

}  // namespace trimtab::rules
