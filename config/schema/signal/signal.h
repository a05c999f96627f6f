#pragma once

#include "config/schema/query.h"
#include "rules/policy/rule.h"

namespace trimtab::config {

void read_signals_and_guards(Section& target, const Context& context, rules::TargetPolicy& policy);
/// The pool has to have its variants already. With `saturation`, it takes no signal from `[defaults]`.
void read_signals_and_guards(Section& section, const Context& context, rules::Pool& pool);

}  // namespace trimtab::config
