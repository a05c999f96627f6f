#pragma once

#include "config/schema/query.h"
#include "rules/policy/policy.h"

namespace trimtab::config {

/// Adds what a pool's `saturation` stands for to a policy that has no signal or guard yet.
void read_saturation(Section section, const Context& context, rules::ScalingPolicy& policy);

}  // namespace trimtab::config
