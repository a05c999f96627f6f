#pragma once

#include <algorithm>
#include <bitset>
#include <optional>
#include <utility>

#include "rules/forecast/load_log.h"

namespace trimtab::rules {

/// Stands in for the jump check where there is only one sample a minute. A lone sample that is far from both
/// of its neighbours is left out, unless there has been one at that time of day before.
class SpikeFilter {
 public:
  struct Sample {
    Minute minute;
    double load;
  };

  /// Gives the sample before this one, if that is believed. Without a `factor` each is.
  std::optional<Sample> pass(Sample next, std::optional<double> factor) {
    const std::optional<Sample> held = std::exchange(held_, next);
    if (!held) {
      return std::nullopt;
    }
    const auto [low, high] = std::minmax({before_.value_or(next.load), next.load});
    if (factor && (held->load > *factor * std::max(high, 1.0) || std::max(held->load, 1.0) * *factor < low)) {
      auto has_been = seen_[place_in(minutes_in_a_day, held->minute)];
      if (!has_been) {
        has_been = true;
        return std::nullopt;
      }
    }
    before_ = held->load;
    return held;
  }

 private:
  std::optional<double> before_;
  std::optional<Sample> held_;
  std::bitset<minutes_in_a_day> seen_;
};

}  // namespace trimtab::rules
