#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace trimtab {

/// Takes a decimal number off the front of `text`. Where there is none that fits, `text` stays as it is.
template <typename Number>
std::optional<Number> take_number(std::string_view& text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{}) {
    return std::nullopt;
  }
  text = {end, text.end()};
  return value;
}

/// The number that is all of `text`, with no blank and no plus sign.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  const auto value = take_number<Number>(text);
  return text.empty() ? value : std::nullopt;
}

}  // namespace trimtab
