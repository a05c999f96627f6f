#pragma once

#include "config/document/section.h"
#include "rules/policy/bounds.h"

namespace trimtab::config {

/// A target's `min`, `max`, `schedule` and `when`.
rules::BoundsPolicy read_bounds_policy(Section& target, bool has_state);

}  // namespace trimtab::config
