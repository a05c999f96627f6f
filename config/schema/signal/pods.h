#pragma once

#include "config/schema/query.h"
#include "rules/policy/policy.h"

namespace trimtab::config {

/// The query of a signal that has `resource`. Its text is the same for every target, so it is sent once.
rules::Query read_resource(Section& signal, Context context);

/// Call once all of the policy's queries have been read.
void watch_pods_if_needed(Section& target, const Context& context, rules::TargetPolicy& policy);

}  // namespace trimtab::config
