#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trimtab {

/// Foreign text made safe for one line of a log, a terminal or JSON: control characters and bytes that
/// are not UTF-8 become `\xNN`, and what lies past `limit` bytes becomes `...`.
std::string printable(std::string_view text, std::size_t limit = 300);
/// `printable`, in double quotes.
std::string quote(std::string_view text);

/// Up to six significant digits, for people; NaN and the infinities are spelled as Prometheus does.
std::string format_number(double value);
/// `1 target`, `2 targets`
std::string count_of(std::size_t count, std::string_view noun);

/// For one segment of a URL's path, or one name or value of its query.
std::string percent_encode(std::string_view text);

std::string lower_case(std::string_view text);
inline constexpr auto lower_case_letter = [](char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
};
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// The candidate that is the fewest edits away from `word`; empty if there are none.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace trimtab
