#pragma once

#include <optional>

#include "rules/target/context.h"

namespace trimtab::rules {

/// The counts that a signal's value is set against.
struct Sizes {
  Replicas current;
  Replicas standing;
  /// Absent if the rule has no `ready`, or it cannot be read.
  std::optional<Replicas> ready;
  /// Null unless they are a pool's.
  const FromVariants* variants = nullptr;
};

Replicas round_up(double replicas);

/// The count that a signal asks for, tolerance included. None if it has no value, or lacks a ready count.
std::optional<Want> wanted_by(const Signal& signal, const SignalReading& reading, const Rule& rule,
                              const Sizes& sizes);

}  // namespace trimtab::rules
