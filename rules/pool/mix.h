#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/replicas.h"

namespace trimtab::rules {

/// Replicas of one kind, of which from `min` to `max` can be had.
struct Offer {
  /// Of one replica, in the same measure as the demand; at least 1.
  std::int64_t size;
  double cost;
  Replicas min;
  Replicas max;
};

/// A count for each offer.
using Mix = std::vector<Replicas>;

std::int64_t capacity_of(const Mix& mix, std::span<const Offer> offers);
double cost_of(const Mix& mix, std::span<const Offer> offers);

/// The counts that carry the demand at the lowest cost, or all that there is. Of equal offers the first is
/// taken.
Mix cheapest_mix(std::int64_t demand, std::span<const Offer> offers);

/// The same, but it only adds to `running` or only removes from it, unless a swap saves more than a tenth.
Mix next_mix(std::int64_t demand, std::span<const Offer> offers, const Mix& running);

}  // namespace trimtab::rules
