#pragma once

#include <optional>
#include <string_view>

#include "replay/trace/series.h"

namespace trimtab::replay {

/// A number with this decimal mark, whose thousands may be grouped; or a word for NaN, infinity or nothing.
/// A percentage is its number over `percent_in_one`.
std::optional<Cell> read_number(std::string_view text, char decimal_mark, double percent_in_one = 100);

}  // namespace trimtab::replay
