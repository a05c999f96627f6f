#pragma once

#include <optional>
#include <vector>

#include "rules/target/decision.h"

namespace trimtab::rules {

/// What a pool's variants tell it in one cycle. Counts are in parts.
struct FromVariants {
  /// What they can add up to.
  Bounds range;
  /// For each, under its name: the first fault among its facts, or else its count.
  std::vector<Reading> readings;
  /// One of them could not be written, so the pool's move has gone as far as it will.
  bool move_failed = false;

  /// Of the pods that the signals come from.
  Replicas ready_replicas = 0;
  Replicas ready_capacity = 0;
  Replicas largest_ready = 0;
  /// Those that report need more room, which forbids a fall whatever is still loading.
  bool saturated = false;
};

/// What a target's cycle takes from other targets.
struct Context {
  /// The desired replicas or units of what `at_least` is of, if that has any.
  std::optional<double> source;
  /// Null unless it is a pool.
  const FromVariants* variants = nullptr;
};

}  // namespace trimtab::rules
