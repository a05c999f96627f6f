#pragma once

#include <vector>

#include "config/settings.h"
#include "core/result.h"

namespace trimtab::daemon {

/// Fails if a target watches, and there are no credentials to read.
Result<void> check_credentials(const config::Settings& settings);

/// For commands that look once: the workloads of each rule, or the fault that hides them. Kubernetes is asked
/// only if a rule watches.
std::vector<rules::Watched> list_workloads(const config::Kubernetes& settings, const rules::Rules& rules);

}  // namespace trimtab::daemon
