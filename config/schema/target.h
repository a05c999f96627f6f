#pragma once

#include <vector>

#include "config/schema/rule_parts.h"

namespace trimtab::config {

/// All the keys of one target but its identity, which gains a name from its workload if it has none.
rules::TargetPolicy read_target_policy(Section& section, Context context, Identity& identity);

/// Every `[[target]]`. It checks `[defaults]` too.
std::vector<Entry> read_targets(Section& root, const Context& context);

}  // namespace trimtab::config
