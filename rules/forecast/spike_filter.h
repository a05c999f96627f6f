#pragma once

#include <algorithm>
#include <bitset>
#include <chrono>
#include <optional>
#include <vector>

#include "breaker/jump.h"
#include "rules/forecast/load_log.h"

namespace trimtab::rules {

/// Stands in for the jump check where there is only one sample a minute. A jump that may have been over
/// before it was confirmed is left out, unless there has been one at that time of day before.
class SpikeFilter {
 public:
  struct Sample {
    Minute minute;
    double load;
  };

  /// Calls `take` with each sample that is believed by now, oldest first.
  void pass(Sample next, const breaker::JumpSettings& jump, const auto& take) {
    const bool is_jump =
        jump.factor && before_ &&
        std::max(next.load, *before_) > *jump.factor * std::max(std::min(next.load, *before_), 1.0);
    if (is_jump &&
        (held_.empty() || std::chrono::minutes(next.minute - held_.front().minute) < jump.confirm)) {
      held_.push_back(next);
      return;
    }
    for (const Sample& held : held_) {
      if (is_jump || seen_[place_in(minutes_in_a_day, held.minute)]) {
        take(held);
      } else {
        seen_.set(place_in(minutes_in_a_day, held.minute));
      }
    }
    held_.clear();
    before_ = next.load;
    take(next);
  }

 private:
  std::optional<double> before_;
  std::vector<Sample> held_;
  std::bitset<minutes_in_a_day> seen_;
};

}  // namespace trimtab::rules
