#include "replay/trace/csv/numbers.h"

#include <algorithm>
#include <array>

#include "core/number.h"
#include "core/text.h"

namespace trimtab::replay {
namespace {

/// Takes a mark between thousands off the front.
bool take_group_mark(std::string_view& text, char decimal_mark) {
  const std::array<std::string_view, 6> marks{
      decimal_mark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
  const auto* mark =
      std::ranges::find_if(marks, [&](std::string_view each) { return text.starts_with(each); });
  text.remove_prefix(mark == marks.end() ? 0 : mark->size());
  return mark != marks.end();
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::string_view without_percent_sign(std::string_view text) {
  for (const std::string_view sign : {" %", "\u00a0%", "\u202f%", "%"}) {
    if (text.ends_with(sign)) {
      return text.substr(0, text.size() - sign.size());
    }
  }
  return text;
}

/// As `parse_number` wants it.
std::optional<std::string> plain_form(std::string_view text, char decimal_mark) {
  std::string plain;
  for (const std::string_view sign : {"+", "-", "\u2212"}) {
    if (text.starts_with(sign)) {
      plain = sign == "+" ? "" : "-";
      text.remove_prefix(sign.size());
      break;
    }
  }
  const std::string_view leading = take_digits(text);
  plain += leading;
  while (take_group_mark(text, decimal_mark)) {
    const std::string_view group = take_digits(text);
    if (leading.empty() || leading.size() > 3 || leading.front() == '0' || group.size() != 3) {
      return std::nullopt;
    }
    plain += group;
  }
  if (text.starts_with(decimal_mark)) {
    plain += '.';
    text.remove_prefix(1);
  }
  return plain.append(text == "\u221e" ? "inf" : text);
}

}  // namespace

std::optional<Cell> read_number(std::string_view text, char decimal_mark, double percent_in_one) {
  const std::string_view digits = without_percent_sign(text);
  if (const auto plain = plain_form(digits, decimal_mark)) {
    if (const auto value = parse_number<double>(*plain)) {
      return digits.size() < text.size() ? *value / percent_in_one : *value;
    }
  }
  const std::string word = lower_case(text);
  if (word == "true" || word == "false") {
    return word == "true" ? 1.0 : 0.0;
  }
  constexpr std::array<std::string_view, 8> nothing{"",   "null", "undefined", "none",
                                                    "na", "n/a",  "#n/a",      "-"};
  return std::ranges::count(nothing, word) > 0 ? std::optional(Cell()) : std::nullopt;
}

}  // namespace trimtab::replay
