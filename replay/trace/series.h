#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "core/fault.h"
#include "core/time.h"

namespace trimtab::replay {

/// What a query gave: nothing, a number, a version state, or a failure.
using Cell = std::variant<std::monostate, double, std::string, FaultKind>;

/// Values over time, each of which stands until the next. The last one stands for ever.
struct Series {
  struct Run {
    WallTime from;
    Cell first;
    /// A number grows by this much every `step`, `repeats` times.
    double increment = 0;
    std::int64_t repeats = 0;
  };

  /// Oldest first.
  std::vector<Run> runs;
  Duration step{1};

  Cell at(WallTime time) const;
  /// The end of the last value's own step.
  WallTime end() const { return runs.back().from + ((runs.back().repeats + 1) * step); }
};

struct Column {
  std::vector<Series> series;
  /// Each series is one pod's. Otherwise there is one, for the whole workload.
  bool by_pod = false;
};

/// By name, in lower case.
using Table = std::map<std::string, Column, std::less<>>;

}  // namespace trimtab::replay
