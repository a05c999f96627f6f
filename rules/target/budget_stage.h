#pragma once

#include "rules/target/state.h"

namespace trimtab::rules {

/// Whether a fault, or the hold that follows one, forbids a scale-down. `demand` is a target's decision, or a
/// pool's.
bool is_doubted(const Decision& demand);
/// The count below which a budget does not cut: the minimum, and on bad data all that it has.
Replicas kept_from_budget(const Readings& readings, const History& history, bool is_doubted);

/// The last stage, for a decision that has a budget and its other steps. It beats the minimum where the
/// others have yet to release the accelerators for that.
Claim fit_into_budget(Decision& decision, const WorkloadState& workload);

}  // namespace trimtab::rules
