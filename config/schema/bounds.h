#pragma once

#include "config/document/section.h"
#include "rules/policy/bounds.h"

namespace trimtab::config {

/// A target's `min`, `max`, `schedule` and `when`.
rules::BoundsPolicy read_limits(Section& target, bool has_state);

}  // namespace trimtab::config
