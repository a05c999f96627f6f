#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "replay/trace/csv/sheet.h"

namespace trimtab::replay {

/// Where the data of a CSV file is.
struct Layout {
  char separator;
  /// In lower case. Without a header, they are `time` and `value`.
  std::vector<std::string> names;
  std::size_t time_column = 0;
  /// A row of the sheet.
  std::size_t first_row = 0;
  /// For messages about the header.
  std::size_t line = 1;
};

/// Looks past a `sep=` line and titles, in the first 100 rows. The error starts with the line.
Result<Layout> find_layout(std::string_view text);

}  // namespace trimtab::replay
