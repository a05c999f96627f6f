#include "exporter/metrics/exposition.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <utility>

#include <fmt/core.h>

namespace trimtab::exporter {
namespace {

void append_pair(std::string& out, LabelPair label) {
  out.append(label.name).append("=\"");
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

}  // namespace

void append_label(std::string& labels, LabelPair label) {
  append_pair(labels.append(labels.empty() ? "" : ","), label);
}

void append_introduction(std::string& out, const Family& family) {
  out += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", family.name, family.help, family.type);
}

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

void FamilyWriter::add(std::string_view labels, double value, std::initializer_list<LabelPair> more_labels) {
  if (!std::exchange(introduced_, true)) {
    append_introduction(out_, family_);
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
  append_value(out_, value);
}

}  // namespace trimtab::exporter
