#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/window.h"
#include "rules/observation/observation.h"
#include "rules/signal/interpretation.h"

namespace trimtab::rules {

/// Tells which pods of a per-pod signal a scale-up may go by. A pod that is starting can show load that is
/// only its own start, and one that has been deleted can still have a series.
class PodTrust {
 public:
  struct Situation {
    Instant now;
    /// How far back the values reach.
    Duration span;
    /// The values are rates or the like, in which a start goes on showing after it has ended.
    bool is_averaged;
    /// Both are counts of pods.
    std::int64_t ready;
    std::int64_t existing;
    /// What one pod should carry.
    double goal;
  };

  /// None if all of them can be trusted.
  std::optional<TrustedPods> judge(std::span<const PodSample> pods, const Situation& situation);

 private:
  std::optional<TrustedPods> least_loaded(std::span<const PodSample> pods, const Situation& situation);

  /// The ready pods at the times when there were more busy series than those.
  LowWindow<std::int64_t> ready_beside_excess_;
  /// Since when there have been more series than pods.
  std::optional<Instant> surplus_since_;
  /// Of a pod, when there was last no excess.
  double usual_load_ = 0;
};

}  // namespace trimtab::rules
