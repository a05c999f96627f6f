#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <variant>

#include <fmt/core.h>

#include "core/enum.h"

/// One line an event, on standard error. Safe on any thread, and never held up by its reader.
namespace trimtab::log {

BOOST_DEFINE_FIXED_ENUM_CLASS(Level, std::uint8_t, debug, info, warn, error)
BOOST_DEFINE_FIXED_ENUM_CLASS(Format, std::uint8_t, text, json)

struct Settings {
  Level level = Level::info;
  Format format = Format::text;
};

/// A member of the line in JSON format. The message has to make sense without it.
struct Field {
  std::string_view key;
  std::variant<std::string_view, std::int64_t> value;
};

void configure(Settings settings);
void write(Level level, std::string_view message, std::span<const Field> fields = {});
/// How many lines have been lost because standard error was not read.
std::uint64_t dropped_lines();
/// Before the process ends: gives the reader a second to take what is waiting.
void flush();

template <typename... Arguments>
void debug(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::debug, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <typename... Arguments>
void info(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::info, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <typename... Arguments>
void warn(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::warn, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <typename... Arguments>
void error(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::error, fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace trimtab::log
