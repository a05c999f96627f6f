#pragma once

#include "config/section.h"
#include "rules/bounds.h"

namespace trimtab::config {

/// A target's `min`, `max`, `schedule` and `when`.
rules::Limits read_limits(Section& target, bool has_state);

}  // namespace trimtab::config
