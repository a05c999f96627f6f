#pragma once

#include <vector>

#include "breaker/sample_clock.h"
#include "rules/target/facts.h"

namespace trimtab::rules {

/// Adds the guards to the checks, and applies the brake of any that stops a scale-up. `clocks` is theirs, by
/// position.
void read_guards(const Screening& screening, Pods pods, std::vector<breaker::SampleClock>& clocks);

}  // namespace trimtab::rules
