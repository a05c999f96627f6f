#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "core/notation/duration.h"

namespace trimtab::rules {

struct ForecastPolicy {
  static constexpr std::chrono::minutes assumed_startup{1};
  static constexpr std::chrono::minutes longest_startup{60};
  /// The default where a forecast is applied.
  static constexpr std::chrono::minutes scale_down_window{15};

  /// Without one, it is measured.
  std::optional<Duration> startup;
  /// The share of the time in which the load may be above the ready replicas.
  double risk = 0.005;
  bool apply = true;
  /// They keep other clusters' series out of Trimtab's own gauges.
  std::string gauge_matchers;

  bool operator==(const ForecastPolicy&) const = default;
};

}  // namespace trimtab::rules
