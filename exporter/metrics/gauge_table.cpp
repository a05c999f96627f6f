#include "exporter/metrics/gauge_table.h"

#include <algorithm>

namespace trimtab::exporter {

std::size_t GaugeTable::add_family(const Family& family, std::size_t targets) {
  columns_.push_back({family, targets});
  return columns_.size() - 1;
}

void GaugeTable::begin_target(std::string_view labels) {
  target_ = store(labels);
}

void GaugeTable::add(std::size_t family, double value, std::initializer_list<LabelPair> more_labels) {
  Column& column = columns_[family];
  const Span more = more_labels.size() == 0 ? Span() : store(more_labels, column);
  column.rows.reserve(column.targets);
  column.rows.push_back({target_, more, value});
}

GaugeTable::Span GaugeTable::store(std::string_view text) {
  const Span span{static_cast<std::uint32_t>(text_.size()), static_cast<std::uint32_t>(text.size())};
  text_ += text;
  return span;
}

GaugeTable::Span GaugeTable::store(std::initializer_list<LabelPair> pairs, Column& column) {
  if (!column.rows.empty() && std::equal(pairs.begin(), pairs.end(), column.last_pairs.begin())) {
    return column.rows.back().more_labels;
  }
  std::ranges::copy(pairs, column.last_pairs.begin());
  const std::size_t start = text_.size();
  for (const LabelPair pair : pairs) {
    append_label(text_, pair);
  }
  return {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(text_.size() - start)};
}

bool GaugeTable::write(Position& next, std::string& out, std::size_t size) const {
  for (; next.column < columns_.size(); ++next.column, next.row = 0) {
    const Column& column = columns_[next.column];
    for (; next.row < column.rows.size(); ++next.row) {
      if (out.size() >= size) {
        return true;
      }
      if (next.row == 0) {
        append_introduction(out, column.family);
      }
      const Row& row = column.rows[next.row];
      out.append(column.family.name) += '{';
      out.append(text_of(row.labels)).append(text_of(row.more_labels)) += '}';
      append_value(out, row.value);
    }
  }
  return false;
}

}  // namespace trimtab::exporter
