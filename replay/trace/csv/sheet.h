#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/result.h"

namespace trimtab::replay {

/// The cells of a CSV file, without blank rows and comments.
class Sheet {
 public:
  static constexpr std::size_t most_columns = 10'000;

  /// Stops after `most_rows`. The error starts with the line.
  static Result<Sheet> parse(std::string_view text, char separator, std::size_t most_rows = SIZE_MAX);

  std::size_t rows() const { return rows_.size(); }
  /// Where the row starts in the file, from 1.
  std::size_t line(std::size_t row) const { return rows_[row].line; }
  std::size_t width(std::size_t row) const { return rows_[row].cells; }
  /// Trimmed. Empty past the row's end.
  std::string_view cell(std::size_t row, std::size_t column) const;

 private:
  class Builder;

  struct Row {
    std::uint32_t line;
    std::uint32_t first_cell;
    std::uint32_t cells;
  };

  std::string text_;
  /// Where each cell starts in `text_`, and where the last one ends.
  std::vector<std::uint32_t> starts_{0};
  std::vector<Row> rows_;
};

}  // namespace trimtab::replay
