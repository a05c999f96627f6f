#pragma once

#include "config/section.h"
#include "rules/rule.h"

namespace trimtab::config {

/// Reads `[defaults]` and every `[[target]]`. The rules mean nothing if a problem was reported.
rules::Rules read_targets(Section& root, Duration interval);

}  // namespace trimtab::config
