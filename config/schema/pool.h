#pragma once

#include <vector>

#include "config/schema/rule_parts.h"

namespace trimtab::config {

/// Every `[[pool]]`.
std::vector<Entry> read_pools(Section& root, const Context& context);

}  // namespace trimtab::config
