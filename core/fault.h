#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

#include "core/enum.h"

namespace trimtab {

/// A `skipped` query had to wait its turn at an overloaded source, which says nothing about the data.
BOOST_DEFINE_FIXED_ENUM_CLASS(FaultKind, std::uint8_t, unreachable, query_error, partial, empty, ambiguous,
                              nan, infinite, out_of_range, stale, jump, guard, skipped)

/// Both are indexed by `FaultKind`.
using FaultSet = std::bitset<enum_count<FaultKind>>;
using FaultCounts = std::array<std::uint32_t, enum_count<FaultKind>>;

inline FaultSet only(FaultKind kind) {
  return FaultSet().set(static_cast<std::size_t>(kind));
}

std::vector<std::string> names(FaultSet faults);

/// Why a reading is not believed.
struct Fault {
  FaultKind kind;
  std::string detail;
};

/// A value to act on, or the reason why there is none.
using Verdict = tl::expected<double, Fault>;

inline tl::unexpected<Fault> make_fault(FaultKind kind, std::string detail) {
  return tl::unexpected(Fault{kind, std::move(detail)});
}

}  // namespace trimtab
