#pragma once

#include "config/schema/query.h"
#include "rules/policy/policy.h"

namespace trimtab::config {

/// The targets, pools and records, checked against each other. It means nothing if a problem was reported.
rules::Policy read_policy(Section& root, const Context& context);

}  // namespace trimtab::config
