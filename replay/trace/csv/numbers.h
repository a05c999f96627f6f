#pragma once

#include <optional>
#include <string_view>

#include "replay/trace/series.h"

namespace trimtab::replay {

/// A number with this decimal mark, whose thousands may be grouped; or a word for NaN, infinity or nothing.
std::optional<Cell> read_number(std::string_view text, char decimal_mark);

}  // namespace trimtab::replay
