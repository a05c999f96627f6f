#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <cctz/time_zone.h>

#include "core/result.h"
#include "core/time.h"

namespace trimtab::replay {

struct TimeColumn {
  /// In lower case. It may end in a zone or a unit, in brackets.
  std::string_view name;
  /// At least one.
  std::vector<std::string_view> cells;
  std::function<std::size_t(std::size_t index)> line_of;
};

struct Times {
  /// One for each cell.
  std::vector<WallTime> values;
  /// The indices of `values`, oldest first.
  std::vector<std::size_t> order;
  /// Sentences on what may surprise.
  std::vector<std::string> notes;
};

/// One order of day and month has to fit the whole column. The error starts with the line.
Result<Times> read_time_column(const TimeColumn& column, cctz::time_zone zone);

}  // namespace trimtab::replay
