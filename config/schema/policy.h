#pragma once

#include "config/document/section.h"
#include "config/schema/query.h"
#include "rules/policy/rule.h"

namespace trimtab::config {

/// The targets, pools and records, checked against each other. They mean nothing if a problem was reported.
rules::Rules read_rules(Section& root, const Context& context);

}  // namespace trimtab::config
