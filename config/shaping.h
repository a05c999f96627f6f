#pragma once

#include "config/section.h"
#include "rules/rule.h"

namespace trimtab::config {

/// A target's `scale_up` and `scale_down`. The rule has to have its facts already.
void read_shaping(Section& target, rules::Rule& rule);

breaker::Settings read_breaker(Section section);

}  // namespace trimtab::config
