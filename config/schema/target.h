#pragma once

#include <vector>

#include "config/schema/rule_parts.h"

namespace trimtab::config {

/// Every `[[target]]`. It checks `[defaults]` too.
std::vector<Entry> read_targets(Section& root, const Context& context);

}  // namespace trimtab::config
