#pragma once

#include <memory>

#include "rules/observation/observation.h"
#include "rules/target/state.h"

namespace trimtab::rules {

/// One cycle of one target, or of a pool's demand. A second step at the same moment, as after a reload, takes
/// the first one's place and is no further cycle to the breaker.
///
/// Each of these gives a decision that is not yet published, so that the caller can add what it knows: how
/// the write stands, or a pool's shares.
std::shared_ptr<Decision> step(std::shared_ptr<const ScalingPolicy> policy, TargetState& state,
                               const Observation& observation);

/// The same in two halves for a variant, since its pool needs the readings of all before it gives any a
/// share.
Readings screen(std::shared_ptr<const ScalingPolicy> policy, TargetState& state,
                const Observation& observation);
std::shared_ptr<Decision> take_share(TargetState& state, Readings readings, const Observation& observation,
                                     std::shared_ptr<const VariantShare> share);

/// Between cycles: decides again on the last cycle's signals. Null if the workload is as it was.
std::shared_ptr<Decision> revise(TargetState& state, const WorkloadUpdate& update, Instant now);

}  // namespace trimtab::rules
