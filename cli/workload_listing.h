#pragma once

#include <map>

#include "config/settings.h"
#include "rules/observation/workload.h"

namespace trimtab::cli {

/// For commands that look once: the workloads of each part of a rule that watches, or the fault that hides
/// them. Kubernetes is asked only if there is one.
std::map<rules::PartId, rules::WorkloadCache> list_workloads(const kube::ClusterSettings& settings,
                                                             const rules::Rules& rules);

}  // namespace trimtab::cli
