#pragma once

#include <string_view>

#include "core/result.h"
#include "replay/trace/series.h"

namespace trimtab::replay {

struct Notation {
  WallTime first;
  Duration step;
  /// The values are version states, and not numbers.
  bool words = false;
};

/// Reads promtool's `100+10x20 _x3 NaN`, with the names of failures as further values.
Result<Series> parse_series(std::string_view text, const Notation& notation);

}  // namespace trimtab::replay
