#pragma once

#include "config/schema/query.h"

namespace trimtab::config {

/// `workload`, `workloads` and `write`.
void read_watch(Section& target, const Context& context, const std::string& name_space,
                rules::TargetPolicy& policy);

/// `state`, from a query or from the watched workload.
void read_state(Section& target, const Context& context, rules::TargetPolicy& policy);

/// The query for Trimtab's own gauge of past counts.
rules::Query recorded_counts(const std::string& matchers);

std::vector<std::string> read_namespaces(Section& section, std::string_view key);

}  // namespace trimtab::config
