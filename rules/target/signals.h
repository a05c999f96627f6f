#pragma once

#include "breaker/jump.h"
#include "rules/target/facts.h"

namespace trimtab::rules {

/// In the order of the signals of the last cycle's policy.
using JumpDetectors = SmallVector<breaker::JumpDetector, 1>;

/// Takes each signal's value or its fallback's, and doubts those that jump. The checks and bounds have to be
/// read already. `history` is null until the count has been read.
void read_signals(const Screening& screening, const History* history, Pods pods, JumpDetectors& detectors);

}  // namespace trimtab::rules
