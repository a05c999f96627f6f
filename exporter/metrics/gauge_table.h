#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "exporter/metrics/samples.h"

namespace trimtab::exporter {

/// Writes samples in Prometheus's text format, byte for byte as prometheus-cpp would, but with no object for
/// each. It is a third of the size of that text, which is made a piece at a time. A family without samples
/// leaves no trace.
class GaugeTable final : public SampleSink {
 public:
  struct Position {
    std::size_t column = 0;
    std::size_t row = 0;
  };

  std::size_t add_family(const Family& family, std::size_t usual_size) override;
  void begin_subject(std::initializer_list<LabelPair> first, const Labels& rest) override;
  void add(std::size_t family, double value, std::initializer_list<LabelPair> more_labels) override;

  /// Appends to `out` until that has `size` bytes. False once all has been written.
  bool write(Position& next, std::string& out, std::size_t size) const;

 private:
  /// Of `text_`: labels, each after a comma.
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
    std::string name;
    std::string_view type;
    std::string_view help;
    std::size_t usual_size;
    std::vector<Row> rows;
    /// Most rows have the same further labels as the one before.
    std::vector<LabelPair> last_pairs;
  };

  Span store(std::initializer_list<LabelPair> first, const Labels& rest);
  void write_row(const Column& column, const Row& row, std::string& out) const;
  std::string_view text_of(Span span) const { return {text_.data() + span.start, span.size}; }

  std::string text_;
  std::vector<Column> columns_;
  Span subject_;
};

}  // namespace trimtab::exporter
