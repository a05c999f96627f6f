#include "exporter/metrics/gauge_table.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <span>

#include <fmt/core.h>

namespace trimtab::exporter {
namespace {

constexpr std::size_t block_size = 64;
/// With the brace before it and the end of its line.
constexpr std::size_t longest_value = 32;

/// About so much is appended at a time.
constexpr std::size_t batch_size = 8192;

constexpr auto needs_escape = [] {
  std::array<bool, 256> letters{};
  letters['\\'] = letters['"'] = letters['\n'] = true;
  return letters;
}();

/// As plain pointers, which the compiler need not load again after each byte that is written.
struct Texts {
  const char* all;
  const std::uint32_t* starts;

  std::string_view operator[](std::size_t text) const {
    return {all + starts[text], starts[text + 1] - starts[text]};
  }
};

/// Both sides need a block to spare. The texts are so short that a call of `memcpy` would be most of the
/// cost.
char* copy_blocks(std::string_view text, char* out) {
  std::memcpy(out, text.data(), block_size);
  for (std::size_t done = block_size; done < text.size(); done += block_size) {
    std::memcpy(out + done, text.data() + done, block_size);
  }
  return out + text.size();
}

char* write_value(double value, char* out) {
  constexpr int significant_digits = 16;
  char* const end = out + longest_value;
  const bool is_count =
      !std::signbit(value) && value < 1e15 && value == static_cast<double>(static_cast<std::int64_t>(value));
  if (is_count && value < 10) {
    *out = static_cast<char>('0' + static_cast<int>(value));
    return out + 1;
  }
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
  if (more_labels.size() > 0 || column.rows.size() == column.rows.capacity()) {
    add_with_labels(column, value, more_labels);
  } else {
    column.rows.emplace_back(subject_, 0, value);
  }
}

// Apart, so that the usual sample needs no stack frame.
[[gnu::noinline]] void GaugeTable::add_with_labels(Column& column, double value,
                                                   std::initializer_list<LabelPair> more_labels) {
  column.rows.reserve(column.usual_size);
  if (!std::ranges::equal(more_labels, column.last_pairs)) {
    column.last_pairs = more_labels;
    column.last_text = store(more_labels, {});
  }
  column.rows.emplace_back(subject_, column.last_text, value);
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
    if (needs_escape[static_cast<unsigned char>(letter)]) [[unlikely]] {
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
  longest_text_ = std::max(longest_text_, used_ - starts_.back());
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
        out += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n",
                           Texts{texts_.data(), starts_.data()}[column.name], column.help, column.type);
      }
      next.row = write_rows(column, next.row, out);
    }
  }
  return false;
}

std::size_t GaugeTable::longest_line() const {
  return (3 * longest_text_) + longest_value;
}

// Gives the row after the last that it has written.
std::size_t GaugeTable::write_rows(const Column& column, std::size_t row, std::string& out) const {
  const Texts texts{texts_.data(), starts_.data()};
  const std::string_view name = texts[column.name];
  const std::size_t start = out.size();
  out.resize(start + batch_size + longest_line() + block_size);
  char* end = &out[start];
  const char* const enough = end + batch_size;
  for (const Row& sample : std::span(column.rows).subspan(row)) {
    char* const first_comma = copy_blocks(name, end);
    end = copy_blocks(texts[sample.labels], first_comma);
    if (sample.more_labels != 0) {
      end = copy_blocks(texts[sample.more_labels], end);
    }
    if (end != first_comma) {
      *first_comma = '{';
      *end++ = '}';
    }
    *end++ = ' ';
    end = write_value(sample.value, end);
    *end++ = '\n';
    ++row;
    if (end >= enough) {
      break;
    }
  }
  out.resize(static_cast<std::size_t>(end - out.data()));
  return row;
}

}  // namespace trimtab::exporter
