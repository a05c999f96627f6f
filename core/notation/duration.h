#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "core/result.h"

namespace trimtab {

using Duration = std::chrono::milliseconds;

/// Reads Prometheus's notation: whole numbers with units from largest to smallest, as in `1m30s`.
Result<Duration> parse_duration(std::string_view text);
std::string format_duration(Duration duration);

constexpr double to_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

}  // namespace trimtab
