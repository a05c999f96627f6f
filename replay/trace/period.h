#pragma once

#include "core/time.h"

namespace trimtab::replay {

/// Evenly spaced cycles.
struct Period {
  static constexpr std::int64_t most_cycles = 10'000'000;

  WallTime first;
  Duration interval;
  std::int64_t cycles;

  static Period between(WallTime first, WallTime last, Duration interval) {
    return {first, interval, last < first ? 0 : ((last - first) / interval) + 1};
  }

  WallTime time_of(std::int64_t cycle) const { return first + (cycle * interval); }
  WallTime last() const { return time_of(cycles - 1); }
};

}  // namespace trimtab::replay
