#pragma once

#include "rules/signal/signal_memory.h"
#include "rules/target/facts.h"

namespace trimtab::rules {

/// Gives the signal at `index` the `Interpretation` that its value needs, if it needs one. Its value has to
/// have been screened, and the checks read.
void interpret_signal(const Screening& screening, std::size_t index, const History& history,
                      SignalMemory& memory);

/// Adds the reading of the signal's `reporting` or `completed` query to the checks.
void read_companion(const Screening& screening, std::size_t index, Pods pods, SignalMemory& memory);

/// How long a value has to last, beyond `confirm`, if it is so many times what the ready replicas carry.
Duration time_to_outlast(const Query& query, double times_carried, const breaker::SampleClock& clock);

}  // namespace trimtab::rules
