#pragma once

#include <vector>

#include "config/settings.h"

namespace trimtab::cli {

/// For commands that look once: the workloads of each rule, or the fault that hides them. Kubernetes is asked
/// only if a rule watches.
std::vector<rules::WorkloadCache> list_workloads(const kube::ClusterSettings& settings,
                                                 const rules::Rules& rules);

}  // namespace trimtab::cli
