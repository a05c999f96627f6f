#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/replicas.h"

namespace trimtab::rules {

/// What replicas of a pool can carry together. It is a whole number of parts, of which
/// `CountScale::parts_in_a_unit` make one unit of the configuration's `capacity`.
struct Capacity {
  std::int64_t parts = 0;

  /// As a count for `step`, which decides a pool's demand in parts.
  Replicas as_count() const {
    return static_cast<Replicas>(std::min<std::int64_t>(parts, std::numeric_limits<Replicas>::max()));
  }
  Capacity& operator+=(Capacity more) {
    parts += more.parts;
    return *this;
  }
  friend Capacity operator*(Replicas count, Capacity each) { return {count * each.parts}; }
  auto operator<=>(const Capacity&) const = default;
};

/// A size that is learned is a multiple of one in so many of a part.
inline constexpr int size_grain = 10;

/// What the counts of a decision are. A target's are replicas, and so both of these are 1.
struct CountScale {
  Replicas parts_in_a_unit = 1;
  /// The count that the smallest replica adds.
  Replicas smallest_replica = 1;

  bool operator==(const CountScale&) const = default;
};

}  // namespace trimtab::rules
