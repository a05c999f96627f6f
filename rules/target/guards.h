#pragma once

#include <vector>

#include "rules/signal/signal_memory.h"
#include "rules/target/facts.h"

namespace trimtab::rules {

/// Adds the guards to the checks, and applies the brake of any that stops a scale-up. `clocks` is theirs, by
/// position.
void read_guards(const Screening& screening, Pods pods, std::vector<GuardMemory>& memories);

}  // namespace trimtab::rules
