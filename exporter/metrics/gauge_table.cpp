#include "exporter/metrics/gauge_table.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

namespace trimtab::exporter {
namespace {

void append_label(std::string& out, LabelPair label) {
  (out += ',').append(label.name).append("=\"");
  const auto is_special = [](char letter) { return letter == '\\' || letter == '"' || letter == '\n'; };
  const auto* const special = std::ranges::find_if(label.value, is_special);
  out.append(std::string_view(label.value.begin(), special));
  for (const char letter : std::string_view(special, label.value.end())) {
    if (is_special(letter)) {
      out += '\\';
    }
    out += letter == '\n' ? 'n' : letter;
  }
  out += '"';
}

/// Ends a sample's line.
void append_value(std::string& out, double value) {
  constexpr int significant_digits = 16;
  std::array<char, 32> text{' '};
  char* const start = text.data() + 1;
  const bool is_count =
      !std::signbit(value) && value < 1e15 && value == static_cast<double>(static_cast<std::int64_t>(value));
  const auto written =
      is_count ? std::to_chars(start, text.end(), static_cast<std::int64_t>(value))
               : std::to_chars(start, text.end(), value, std::chars_format::general, significant_digits);
  *written.ptr = '\n';
  out.append(std::string_view(text.data(), written.ptr + 1));
}

}  // namespace

std::size_t GaugeTable::add_family(const Family& family, std::size_t usual_size) {
  columns_.push_back({std::string(family.name), family.type, family.help, usual_size});
  return columns_.size() - 1;
}

void GaugeTable::begin_subject(std::initializer_list<LabelPair> first, const Labels& rest) {
  subject_ = store(first, rest);
}

void GaugeTable::add(std::size_t family, double value, std::initializer_list<LabelPair> more_labels) {
  Column& column = columns_[family];
  Span more;
  if (column.rows.empty()) {
    column.rows.reserve(column.usual_size);
  } else {
    more = column.rows.back().more_labels;
  }
  if (!std::ranges::equal(more_labels, column.last_pairs)) {
    column.last_pairs = more_labels;
    more = store(more_labels, {});
  }
  column.rows.push_back({subject_, more, value});
}

GaugeTable::Span GaugeTable::store(std::initializer_list<LabelPair> first, const Labels& rest) {
  const std::size_t start = text_.size();
  for (const LabelPair label : first) {
    append_label(text_, label);
  }
  for (const auto& [key, value] : rest) {
    append_label(text_, {key, value});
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
        out += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", column.name, column.help, column.type);
      }
      write_row(column, column.rows[next.row], out);
    }
  }
  return false;
}

void GaugeTable::write_row(const Column& column, const Row& row, std::string& out) const {
  const std::size_t first_comma = out.append(column.name).size();
  out += text_of(row.labels);
  if (row.more_labels.size > 0) {
    out += text_of(row.more_labels);
  }
  if (out.size() > first_comma) {
    out[first_comma] = '{';
    out += '}';
  }
  append_value(out, row.value);
}

}  // namespace trimtab::exporter
