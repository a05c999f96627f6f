#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "exporter/metrics/samples.h"

namespace trimtab::exporter {

/// Writes samples in Prometheus's text format, byte for byte as prometheus-cpp would, but with no object for
/// each. It is a quarter of the size of that text, which is made a piece at a time. A family without samples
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

  /// Appends to `out` until that has `size` bytes, or a few thousand more. False once all has been written.
  bool write(Position& next, std::string& out, std::size_t size) const;

 private:
  /// The number of a text in `texts_`. The first is empty, and labels each come after a comma.
  using TextId = std::uint32_t;

  struct Row {
    TextId labels;
    TextId more_labels;
    double value;
  };
  struct Column {
    TextId name;
    std::string_view type;
    std::string_view help;
    std::size_t usual_size;
    std::vector<Row> rows;
    /// Most rows have the same further labels as the one before.
    std::vector<LabelPair> last_pairs;
    TextId last_text = 0;
  };

  void add_with_labels(Column& column, double value, std::initializer_list<LabelPair> more_labels);
  /// Where the text that is being stored can go on, for up to `size` bytes.
  char* make_room(std::size_t size);
  void store_label(LabelPair label);
  TextId store(std::initializer_list<LabelPair> first, const Labels& rest);
  TextId end_text();
  std::size_t write_rows(const Column& column, std::size_t row, std::string& out) const;
  std::size_t longest_line() const;

  /// Only the first `used_` bytes count. There are always more, so that a text can be read in whole blocks.
  std::string texts_;
  std::size_t used_ = 0;
  std::vector<std::uint32_t> starts_{0, 0};
  std::vector<Column> columns_;
  std::size_t longest_text_ = 0;
  TextId subject_ = 0;
};

}  // namespace trimtab::exporter
