#pragma once

#include <span>

#include "rules/llm/engine_pods.h"

namespace trimtab::rules {

struct SaturationEstimate {
  /// The capacity that the load needs, in parts.
  double needed;
  /// The pods that report are short of room.
  bool saturated;
  /// The capacity that the tokens which arrive take, without any caution. None without token counters.
  std::optional<double> arriving;
};

/// What the limits on the cache and the queue ask for by themselves. With `just_grown`, the peaks are from
/// before the load was spread, and cause no scale-up.
SaturationEstimate estimate_by_thresholds(std::span<const VariantPods> variants, const Saturation& settings,
                                          bool just_grown);

}  // namespace trimtab::rules
