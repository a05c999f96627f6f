#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

namespace trimtab::breaker {

enum class FaultKind : std::uint8_t {
  unreachable,
  query_error,
  partial,
  empty,
  ambiguous,
  nan,
  infinite,
  out_of_range,
};

inline constexpr std::array<std::string_view, 8> fault_names{
    "unreachable", "query_error", "partial", "empty", "ambiguous", "nan", "infinite", "out_of_range"};

std::string_view name(FaultKind kind);

/// Why a reading is not believed.
struct Fault {
  FaultKind kind;
  std::string detail;
};

/// A value to act on, or the reason why there is none.
using Verdict = tl::expected<double, Fault>;

inline tl::unexpected<Fault> fault(FaultKind kind, std::string detail) {
  return tl::unexpected(Fault{kind, std::move(detail)});
}

}  // namespace trimtab::breaker
