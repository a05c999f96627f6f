#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace trimtab::render {

using Row = std::vector<std::string>;

/// One line a row, with the cells aligned and made safe for a terminal.
std::string columns(std::vector<Row> rows, std::string_view indent = "");

}  // namespace trimtab::render
