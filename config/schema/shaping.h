#pragma once

#include <span>

#include "config/document/section.h"
#include "rules/policy/rule.h"

namespace trimtab::config {

/// `scale_up` and `scale_down`. What they say of rollouts goes to `workloads`, which have to have their facts
/// already: the rule itself, or its variants.
void read_shaping(Section& target, rules::Rule& rule, std::span<rules::Rule> workloads);

breaker::Settings read_breaker(Section section);

}  // namespace trimtab::config
