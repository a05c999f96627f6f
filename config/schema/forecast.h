#pragma once

#include "config/document/section.h"
#include "config/schema/query.h"
#include "rules/policy/policy.h"

namespace trimtab::config {

/// After the signals, and before `scale_down`, for whose window it has another default.
void read_forecast(Section& target, const Context& context, rules::ScalingPolicy& policy);

}  // namespace trimtab::config
