#include "render/columns.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/text.h"

namespace trimtab::render {

std::string columns(std::vector<Row> rows, std::string_view indent) {
  constexpr std::size_t longest_cell = 4096;
  std::vector<std::size_t> widths;
  for (Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t index = 0; index < row.size(); ++index) {
      row[index] = printable(row[index], longest_cell);
      widths[index] = std::max(widths[index], row[index].size());
    }
  }
  std::string text;
  for (const Row& row : rows) {
    text += indent;
    for (std::size_t index = 0; index < row.size(); ++index) {
      text += fmt::format("{:<{}}", row[index], index + 1 < row.size() ? widths[index] + 2 : 0);
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

}  // namespace trimtab::render
