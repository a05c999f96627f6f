#include "exporter/metrics/gauge_table.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include <fmt/core.h>

namespace trimtab::exporter {
namespace {

constexpr std::size_t block_size = 32;
/// With the brace before it and the end of its line.
constexpr std::size_t longest_value = 32;

/// Both sides need a block to spare. The texts are so short that a call of `memcpy` would be most of the
/// cost.
char* copy_blocks(std::string_view text, char* out) {
  for (std::size_t done = 0; done < text.size(); done += block_size) {
    std::memcpy(out + done, text.data() + done, block_size);
  }
  return out + text.size();
}

char* write_value(double value, char* out) {
  constexpr int significant_digits = 16;
  char* const end = out + longest_value;
  const bool is_count =
      !std::signbit(value) && value < 1e15 && value == static_cast<double>(static_cast<std::int64_t>(value));
  return is_count ? std::to_chars(out, end, static_cast<std::uint64_t>(value)).ptr
                  : std::to_chars(out, end, value, std::chars_format::general, significant_digits).ptr;
}

}  // namespace

std::size_t GaugeTable::add_family(const Family& family, std::size_t usual_size) {
  used_ += family.name.copy(make_room(family.name.size()), family.name.size());
  columns_.push_back({end_text(), family.type, family.help, usual_size});
  return columns_.size() - 1;
}

void GaugeTable::begin_subject(std::initializer_list<LabelPair> first, const Labels& rest) {
  subject_ = store(first, rest);
}

void GaugeTable::add(std::size_t family, double value, std::initializer_list<LabelPair> more_labels) {
  Column& column = columns_[family];
  if (column.rows.empty()) {
    column.rows.reserve(column.usual_size);
  }
  if (more_labels.size() > 0 && !std::ranges::equal(more_labels, column.last_pairs)) {
    column.last_pairs = more_labels;
    column.last_text = store(more_labels, {});
  }
  column.rows.emplace_back() = {subject_, more_labels.size() > 0 ? column.last_text : 0, value};
}

char* GaugeTable::make_room(std::size_t size) {
  if (const std::size_t needed = used_ + size + block_size; needed > texts_.size()) {
    texts_.resize(needed + 4096);
  }
  return &texts_[used_];
}

void GaugeTable::store_label(LabelPair label) {
  char* const start = make_room(label.name.size() + (2 * label.value.size()) + 4);
  char* out = start;
  *out++ = ',';
  out = std::ranges::copy(label.name, out).out;
  *out++ = '=';
  *out++ = '"';
  for (const char letter : label.value) {
    if (letter == '\\' || letter == '"' || letter == '\n') [[unlikely]] {
      *out++ = '\\';
      *out++ = letter == '\n' ? 'n' : letter;
    } else {
      *out++ = letter;
    }
  }
  *out++ = '"';
  used_ += static_cast<std::size_t>(out - start);
}

GaugeTable::TextId GaugeTable::store(std::initializer_list<LabelPair> first, const Labels& rest) {
  for (const LabelPair label : first) {
    store_label(label);
  }
  for (const auto& [key, value] : rest) {
    store_label({key, value});
  }
  return end_text();
}

GaugeTable::TextId GaugeTable::end_text() {
  starts_.push_back(static_cast<std::uint32_t>(used_));
  return static_cast<TextId>(starts_.size() - 2);
}

bool GaugeTable::write(Position& next, std::string& out, std::size_t size) const {
  for (; next.column < columns_.size(); ++next.column, next.row = 0) {
    const Column& column = columns_[next.column];
    while (next.row < column.rows.size()) {
      if (out.size() >= size) {
        return true;
      }
      if (next.row == 0) {
        out +=
            fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", text_of(column.name), column.help, column.type);
      }
      next.row = write_rows(column, next.row, out, size);
    }
  }
  return false;
}

// At least one, and gives the next.
std::size_t GaugeTable::write_rows(const Column& column, std::size_t row, std::string& out,
                                   std::size_t size) const {
  const std::string_view name = text_of(column.name);
  std::size_t used = out.size();
  do {
    const Row& sample = column.rows[row];
    const std::string_view labels = text_of(sample.labels);
    const std::string_view more_labels = text_of(sample.more_labels);
    if (const std::size_t needed =
            used + name.size() + labels.size() + more_labels.size() + longest_value + block_size;
        needed > out.size()) {
      out.resize(needed + 4096);
    }
    char* const start = &out[used];
    char* const first_comma = copy_blocks(name, start);
    char* end = copy_blocks(more_labels, copy_blocks(labels, first_comma));
    if (end != first_comma) {
      *first_comma = '{';
      *end++ = '}';
    }
    *end++ = ' ';
    end = write_value(sample.value, end);
    *end++ = '\n';
    used += static_cast<std::size_t>(end - start);
  } while (++row < column.rows.size() && used < size);
  out.resize(used);
  return row;
}

}  // namespace trimtab::exporter
