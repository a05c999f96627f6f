#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "exporter/metrics/exposition.h"

namespace trimtab::exporter {

/// Takes series target by target, as decisions lie in memory, and gives them family by family, as the text
/// format has them. It is a third of the size of that text, which is made a piece at a time.
class GaugeTable {
 public:
  struct Position {
    std::size_t column = 0;
    std::size_t row = 0;
  };

  /// Gives its number.
  std::size_t add_family(const Family& family, std::size_t targets);
  /// The labels, from `append_label`, of the series that are added from now on.
  void begin_target(std::string_view labels);
  /// At most two `more_labels`, which last until the last call of this.
  void add(std::size_t family, double value, std::initializer_list<LabelPair> more_labels);

  /// Appends to `out` until that has `size` bytes. False once all has been written.
  bool write(Position& next, std::string& out, std::size_t size) const;

 private:
  /// In `text_`.
  struct Span {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };
  struct Row {
    Span labels;
    Span more_labels;
    double value;
  };
  struct Column {
    Family family;
    std::size_t targets;
    std::vector<Row> rows;
    /// Most rows have the same further labels as the one before.
    std::array<LabelPair, 2> last_pairs{};
  };

  Span store(std::string_view text);
  Span store(std::initializer_list<LabelPair> pairs, Column& column);
  std::string_view text_of(Span span) const { return {text_.data() + span.start, span.size}; }

  std::string text_;
  std::vector<Column> columns_;
  Span target_;
};

}  // namespace trimtab::exporter
