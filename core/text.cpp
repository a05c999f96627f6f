#include "core/text.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/locale/utf.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <fmt/core.h>

namespace trimtab {
namespace {

bool is_printable(boost::locale::utf::code_point code) {
  const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  return !control && boost::locale::utf::is_valid_codepoint(code);
}

/// Two letters that have changed places count as one edit.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector rows(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t row = 1; row <= from.size(); ++row) {
    rows[row][0] = row;
    for (std::size_t column = 1; column <= to.size(); ++column) {
      const std::size_t replaced = rows[row - 1][column - 1] + (from[row - 1] == to[column - 1] ? 0 : 1);
      rows[row][column] = std::min({replaced, rows[row - 1][column] + 1, rows[row][column - 1] + 1});
      if (row > 1 && column > 1 && from[row - 1] == to[column - 2] && from[row - 2] == to[column - 1]) {
        rows[row][column] = std::min(rows[row][column], rows[row - 2][column - 2] + 1);
      }
    }
  }
  return rows.back().back();
}

}  // namespace

std::string printable(std::string_view text, std::size_t limit) {
  const std::string_view start = text.substr(0, limit);
  const char* position =
      std::ranges::find_if(start, [](char letter) { return letter < ' ' || letter > '~'; });
  std::string result(text.begin(), position);
  while (position != text.end() && result.size() < limit) {
    const char* next = position;
    if (is_printable(boost::locale::utf::utf_traits<char>::decode(next, text.end()))) {
      result.append(position, next);
      position = next;
    } else {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(*position++));
    }
  }
  return position == text.end() ? result : result + "...";
}

std::string quote(std::string_view text) {
  return '"' + printable(text) + '"';
}

std::string format_number(double value) {
  if (std::isnan(value)) {
    return "NaN";
  }
  if (std::isinf(value)) {
    return value > 0 ? "+Inf" : "-Inf";
  }
  // Below the point where digits stop being readable, a large count is better without an exponent.
  const double size = std::abs(value);
  return size >= 1e5 && size < 1e12 ? fmt::format("{:.0f}", value) : fmt::format("{:.6g}", value);
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// After Boost 1.81, `urls::encode` needs one more shared library.
std::string percent_encode(std::string_view text) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string result;
  result.reserve(2 * text.size());
  for (const char letter : text) {
    if (const auto byte = static_cast<unsigned char>(letter); boost::urls::unreserved_chars(byte)) {
      result += letter;
    } else {
      result += '%';
      result += digits[byte / 16];
      result += digits[byte % 16];
    }
  }
  return result;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower_case_letter);
  return result;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  parts.reserve(static_cast<std::size_t>(std::ranges::count(text, separator)) + 1);
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    text.append(&part == parts.data() ? "" : separator).append(part);
  }
  return text;
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
  const std::string lowered = lower_case(word.substr(0, 64));
  const auto best = std::ranges::min_element(candidates, {}, [&](std::string_view candidate) {
    // `max_replicas` means `max`, although it is fewer edits away from other words.
    const bool related = lowered.starts_with(candidate) || candidate.ends_with(lowered);
    const std::size_t distance = edit_distance(lowered, candidate);
    return related ? std::min<std::size_t>(distance, 2) : distance;
  });
  return best == candidates.end() ? "" : *best;
}

}  // namespace trimtab
