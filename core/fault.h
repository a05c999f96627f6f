#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

#include "core/enum.h"
#include "core/memory/boxed.h"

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

/// A value to act on, or the reason why there is none. It is used like a `tl::expected`, and is a third of
/// the size: each target has several, and a cycle copies them all.
class Verdict {
 public:
  Verdict(double value = 0) : value_(value) {}
  Verdict(tl::unexpected<Fault> fault) : fault_(std::move(fault.value())) {}

  explicit operator bool() const { return has_value(); }
  bool has_value() const { return !fault_; }
  double operator*() const { return value_; }
  double value_or(double otherwise) const { return fault_ ? otherwise : value_; }
  Fault& error() { return *fault_; }
  const Fault& error() const { return *fault_; }

  /// `next` takes the value, if there is one, and gives another or a verdict.
  Verdict and_then(const auto& next) const { return fault_ ? *this : Verdict(next(value_)); }
  bool operator==(double value) const { return !fault_ && value_ == value; }

 private:
  double value_ = 0;
  Boxed<Fault> fault_;
};

inline tl::unexpected<Fault> make_fault(FaultKind kind, std::string detail) {
  return tl::unexpected(Fault{kind, std::move(detail)});
}

}  // namespace trimtab
