#pragma once

#include "config/query.h"
#include "rules/rule.h"

namespace trimtab::config {

/// Reads `[defaults]` and every `[[target]]`. The rules mean nothing if a problem was reported.
rules::Rules read_targets(Section& root, const Context& context);

}  // namespace trimtab::config
