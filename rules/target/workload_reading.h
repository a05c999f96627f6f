#pragma once

#include "rules/target/decision.h"

namespace trimtab::rules {

/// Gives a decision its workload, with the annotations and the pause. What cannot be had now stays as it was
/// in `previous`, which may be null.
void read_workload(Decision& next, const Decision* previous, const WorkloadCache& watched);

/// `last` with its workload as it is now, and with the readings and bounds that follow from that. It has the
/// old counts. None if nothing has changed that bears on them.
std::optional<Decision> reread_workload(const Decision& last, const WorkloadCache& watched);

}  // namespace trimtab::rules
