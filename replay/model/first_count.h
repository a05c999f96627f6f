#pragma once

#include "replay/model/workload_model.h"

namespace trimtab::replay {

/// For data that has no counts: the replicas that the first values want of a target, or of a variant through
/// its pool.
Replicas first_count(const Recorded& recorded);

}  // namespace trimtab::replay
