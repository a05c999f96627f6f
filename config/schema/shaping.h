#pragma once

#include <span>

#include "config/document/section.h"
#include "rules/policy/rule.h"

namespace trimtab::config {

/// `scale_up` and `scale_down`. What they say of rollouts goes to `workloads`, which have to have their facts
/// already: the target itself, or the variants of a pool.
void read_shaping(Section& target, rules::ScalingPolicy& policy,
                  std::span<rules::TargetPolicy* const> workloads);

breaker::Settings read_breaker(Section section);

}  // namespace trimtab::config
