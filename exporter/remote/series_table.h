#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "exporter/metrics/samples.h"

namespace trimtab::exporter {

/// One cycle's samples, with their labels as remote write encodes them. A series is a subject's labels, and
/// its family's name with any further labels.
class SeriesTable final : public SampleSink {
 public:
  /// Each series gets `added`. As in a scrape, a label of its own with such a name becomes `exported_NAME`.
  explicit SeriesTable(const Labels& added) : added_(added.begin(), added.end()) {}

  std::size_t add_family(const Family& family, std::size_t usual_size) override;
  void begin_subject(std::initializer_list<LabelPair> first, const Labels& rest) override;
  void add(std::size_t family, double value, std::initializer_list<LabelPair> more_labels) override;

  /// Makes room for as much as that one has.
  void reserve_like(const SeriesTable& other);

  std::size_t size() const { return rows_.size(); }
  double value(std::size_t row) const { return rows_[row].value; }
  /// Of all the series's labels, and of its subject's. They are the same in every table.
  std::uint64_t hash(std::size_t row) const { return (31 * subject_hash(row)) + runs_[rows_[row].kind].hash; }
  std::uint64_t subject_hash(std::size_t row) const { return runs_[rows_[row].subject].hash; }
  std::size_t labels_size(std::size_t row) const {
    return runs_[rows_[row].subject].size() + runs_[rows_[row].kind].size();
  }
  /// Writes the `labels` fields of a TimeSeries, sorted by name, and gives their end.
  char* copy_labels(std::size_t row, char* out) const;

 private:
  /// Places in `text_`.
  struct Label {
    std::uint32_t start;
    std::uint32_t name_start;
    std::uint32_t name_size;
  };
  /// Some of `labels_`, sorted by name, whose fields follow each other in `text_`.
  struct Run {
    std::uint32_t first;
    std::uint32_t count;
    std::uint32_t start;
    std::uint32_t end;
    /// All its labels sort after `__name__`, as they do unless one starts with a capital.
    bool follows_name;
    std::uint64_t hash;

    std::size_t size() const { return end - start; }
  };
  struct Row {
    std::uint32_t subject;
    std::uint32_t kind;
    double value;
  };
  struct Column {
    std::string name;
    /// Most rows have the same further labels as the one before.
    std::vector<LabelPair> last_pairs;
    std::optional<std::uint32_t> last_kind;
  };

  void gather(LabelPair label, const Labels& beside);
  std::uint32_t store_gathered();
  std::string_view name_of(const Label& label) const {
    return {text_.data() + label.name_start, label.name_size};
  }

  std::vector<std::pair<std::string, std::string>> added_;
  std::string text_;
  std::vector<Label> labels_;
  std::vector<Run> runs_;
  std::vector<Row> rows_;
  std::vector<Column> columns_;
  std::uint32_t subject_ = 0;
  std::vector<LabelPair> gathered_;
  std::set<std::string> exported_names_;
};

}  // namespace trimtab::exporter
