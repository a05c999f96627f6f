#pragma once

#include "config/schema/query.h"

namespace trimtab::config {

/// `workload`, `workloads` and `write`. It needs the rule's namespace.
void read_watch(Section& target, const Context& context, rules::Rule& rule);

/// `state`, from a query or from the watched workload.
void read_state(Section& target, const Context& context, rules::Rule& rule);

}  // namespace trimtab::config
