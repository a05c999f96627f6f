#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/notation/duration.h"
#include "core/replicas.h"

namespace trimtab::rules {

/// Which of several policies counts: the one that allows the largest change, or the smallest. Or no change at
/// all.
enum class Select : std::uint8_t { max, min, disabled };

/// How far the count may move within a period.
struct RatePolicy {
  enum class Unit : std::uint8_t { replicas, percent };

  double amount;
  Unit unit;
  Duration period;

  bool operator==(const RatePolicy&) const = default;
};

/// For one direction, as in an HPA's `behavior`.
struct RateLimit {
  std::vector<RatePolicy> policies;
  Select select = Select::max;

  /// The furthest count that is allowed; none if there is no limit. `count_before` gives the count so long
  /// ago.
  std::optional<Replicas> furthest(Direction direction,
                                   const std::function<Replicas(Duration)>& count_before) const;
  Duration longest_period() const;
  bool operator==(const RateLimit&) const = default;
};

}  // namespace trimtab::rules
