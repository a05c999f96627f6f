#pragma once

#include <functional>

#include "config/settings.h"
#include "render/reconstruction.h"
#include "replay/trace/history_trace.h"

namespace trimtab::replay {

/// Gives the present workloads of each part of a rule that watches, or the fault that hides them.
using ListWorkloads = std::function<Workloads(const rules::Rules&)>;

/// Makes again the decision of a target, or else a pool, in the cycle at or before `time`. The workloads have
/// their recorded counts throughout, where those of a replay follow the decisions.
Result<render::Reconstruction> reconstruct(const config::Settings& settings, const TargetId& target,
                                           WallTime time, const HistoryTrace::Fetch& fetch,
                                           const ListWorkloads& list_workloads);

}  // namespace trimtab::replay
