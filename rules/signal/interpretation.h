#pragma once

#include <cstdint>
#include <optional>

#include "core/replicas.h"
#include "rules/signal/ready_log.h"

namespace trimtab::rules {

/// The part of a per-pod signal that a scale-up may go by.
struct TrustedPods {
  enum class Basis : std::uint8_t {
    /// They have been ready for as long as the value reaches back.
    settled,
    /// It is not known which pods are ready, and there are more series than those.
    least_loaded,
  };

  Basis basis;
  double sum;
  std::uint32_t pods;
};

/// The count beyond which a level's `max_growth` does not let it go.
struct GrowthLimit {
  Replicas count;
  /// So many are ready, and the level is no better.
  bool has_no_effect;
};

struct QueueEstimate {
  enum class Throughput : std::uint8_t { known, at_least, unknown };

  /// Both in items a second. The second is of one replica, or of a pool's unit.
  double arrivals;
  double throughput;
  /// Halfway to the most that it could be.
  double throughput_to_try;
  Throughput certainty;
  /// The backlog is small and not growing, so that fewer replicas could be tried.
  bool keeps_up;
};

/// What a signal's value has to be read with, because the value answers to the count.
struct Interpretation {
  /// The replicas that were ready while it was measured.
  std::optional<ReadyRange> measured_on;
  /// Set if that is fewer than all that report.
  std::optional<TrustedPods> trusted;
  /// How many pods a total covers, by its `reporting` query.
  std::optional<double> reporting;
  std::optional<GrowthLimit> growth;
  std::optional<QueueEstimate> queue;
};

}  // namespace trimtab::rules
