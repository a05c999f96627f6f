#pragma once

#include <algorithm>
#include <cstdint>

#include "core/replicas.h"
#include "core/time.h"

namespace trimtab::rules {

/// How a shadow's decisions have compared with the workload's real count.
struct ShadowTally {
  struct Side {
    Replicas count = 0;
    double replica_seconds = 0;
    std::uint32_t changes = 0;
    /// For how long it has been the higher of the two, and by how many replicas at most.
    Duration higher_for{};
    Replicas most_above = 0;

    void advance(Duration span, Replicas other) {
      replica_seconds += count * to_seconds(span);
      higher_for += count > other ? span : Duration::zero();
    }
    void move(Replicas next, Replicas other) {
      changes += next != count ? 1 : 0;
      count = next;
      most_above = std::max(most_above, next - other);
    }
  };

  Instant time;
  Side own;
  Side real;
  Duration length{};

  /// The last counts have stood until `now`, though for no longer than `longest`.
  ShadowTally then(Instant now, Duration longest, Replicas desired, Replicas current) const {
    ShadowTally next = *this;
    const Duration span = std::min(now - time, longest);
    next.time = now;
    next.length += span;
    next.own.advance(span, real.count);
    next.real.advance(span, own.count);
    next.own.move(desired, current);
    next.real.move(current, desired);
    return next;
  }
};

}  // namespace trimtab::rules
