#pragma once

#include "config/schema/query.h"
#include "rules/policy/rule.h"

namespace trimtab::config {

/// The rule has to have its facts already. With a signal of its own, it takes none from `[defaults]`.
void read_signals_and_guards(Section& target, const Context& context, rules::Rule& rule);

}  // namespace trimtab::config
