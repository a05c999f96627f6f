#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/window.h"
#include "replay/model/workload.h"
#include "rules/policy/rule.h"

namespace trimtab::replay {

/// Kubernetes's HorizontalPodAutoscaler with default flags and no `behavior`, on external metrics.
class StockHpa {
 public:
  /// A total is an `AverageValue` target, and a level a `Value` target.
  enum class Kind : std::uint8_t { total, level };

  struct Metric {
    Kind kind;
    double goal;
    /// None if the query failed, or was empty.
    std::optional<double> value;
  };

  StockHpa(Replicas current, Instant now);

  /// Runs each reconcile that has come due, on these values.
  void run(std::span<const Metric> metrics, rules::Bounds bounds, Instant now, Workload& workload);

 private:
  Replicas reconcile(std::span<const Metric> metrics, rules::Bounds bounds, const Workload& workload);

  HighWindow<Replicas> recommendations_;
  Instant next_sync_;
};

}  // namespace trimtab::replay
