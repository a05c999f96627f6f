#pragma once

#include <cmath>
#include <functional>
#include <optional>

#include <boost/json/value.hpp>

namespace trimtab::render {

/// Boost.JSON would write 420.0 as `4.2E2`, and infinity as something that is not JSON.
inline boost::json::value number(double value) {
  if (!std::isfinite(value)) {
    return {};
  }
  const bool whole = value == std::floor(value) && std::abs(value) <= 1e15;
  return whole ? boost::json::value(static_cast<std::int64_t>(value)) : boost::json::value(value);
}

template <typename Value>
boost::json::value or_null(const std::optional<Value>& value, auto convert) {
  return value ? boost::json::value(std::invoke(convert, *value)) : boost::json::value();
}

}  // namespace trimtab::render
