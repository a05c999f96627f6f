#include "exporter/exposition.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <utility>

#include <fmt/core.h>

namespace trimtab::exporter {
namespace {

void append_number(std::string& out, double value) {
  constexpr int significant_digits = 16;
  std::array<char, 32> digits{};
  const bool is_count = !std::signbit(value) && value < 1e15 && value == std::floor(value);
  const auto written = is_count
                           ? std::to_chars(digits.begin(), digits.end(), static_cast<std::int64_t>(value))
                           : std::to_chars(digits.begin(), digits.end(), value, std::chars_format::general,
                                           significant_digits);
  out.append(digits.data(), written.ptr);
}

void append_pair(std::string& out, LabelPair label) {
  out.append(label.name).append("=\"");
  for (const char letter : label.value) {
    if (letter == '\\' || letter == '"' || letter == '\n') {
      out += '\\';
    }
    out += letter == '\n' ? 'n' : letter;
  }
  out += '"';
}

}  // namespace

void append_label(std::string& labels, LabelPair label) {
  append_pair(labels.append(labels.empty() ? "" : ","), label);
}

void FamilyWriter::add(std::string_view labels, double value, std::initializer_list<LabelPair> more_labels) {
  if (!std::exchange(introduced_, true)) {
    out_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", family_.name, family_.help, family_.type);
  }
  out_ += family_.name;
  if (!labels.empty() || more_labels.size() > 0) {
    out_ += '{';
    out_ += labels;
    for (const LabelPair label : more_labels) {
      append_pair(out_.append(out_.back() == '{' ? "" : ","), label);
    }
    out_ += '}';
  }
  out_ += ' ';
  append_number(out_, value);
  out_ += '\n';
}

}  // namespace trimtab::exporter
