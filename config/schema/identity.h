#pragma once

#include <string>
#include <string_view>

#include "core/result.h"
#include "rules/policy/rule.h"

namespace trimtab::config {

/// Of a target, a namespace, a signal or a guard.
Result<std::string> parse_name(std::string_view text);
/// `Deployment` or `Kind.group`. It gives a workload without a name.
Result<rules::Workload> parse_kind(std::string_view text);
/// `Deployment/checkout` or `Kind.group/name`
Result<rules::Workload> parse_workload(std::string_view text);

}  // namespace trimtab::config
