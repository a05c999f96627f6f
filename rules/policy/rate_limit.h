#pragma once

#include <cstdint>
#include <optional>

#include "core/duration.h"
#include "core/replicas.h"

namespace trimtab::rules {

/// Which of two limits counts: the one that allows the larger change, or the smaller. Or no change at all.
enum class Select : std::uint8_t { max, min, disabled };

/// How far the count may move in one direction within a period, as in an HPA's `behavior`.
struct RateLimit {
  std::optional<Replicas> replicas;
  std::optional<double> percent;
  Duration period{};
  Select select = Select::max;

  /// The furthest count from `start`, the count at the start of the period; none if there is no limit.
  std::optional<Replicas> furthest(Replicas start, Direction direction) const;
  bool operator==(const RateLimit&) const = default;
};

}  // namespace trimtab::rules
