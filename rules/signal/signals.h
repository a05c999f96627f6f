#pragma once

#include "rules/signal/signal_memory.h"
#include "rules/target/facts.h"

namespace trimtab::rules {

/// Takes each signal's value or its fallback's, doubts those that jump, and interprets those that answer to
/// the count. The checks and bounds have to be read already. `history` is null until the count has been read.
void read_signals(const Screening& screening, const History* history, Pods pods, SignalMemories& memories);

}  // namespace trimtab::rules
