#pragma once

#include <optional>
#include <span>

#include "replay/explain/narrowing.h"
#include "replay/explain/publications.h"

namespace trimtab::replay {

/// The cycles that lead up to `cycle`, and that one: enough for the rules' windows, timers and breakers, but
/// none before the instances that published `samples` started. A warm start goes before them.
Period lead_in(const rules::Rules& rules, WallTime cycle, std::span<const GaugeSample> samples);

/// The first cycle in which the trace has the target's count, and shows that Prometheus has data. Earlier
/// ones would read as an outage.
Result<std::optional<WallTime>> first_cycle_with_data(Trace& trace, const Narrowed& narrowed,
                                                      const Period& period);

}  // namespace trimtab::replay
