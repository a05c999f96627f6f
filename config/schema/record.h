#pragma once

#include "config/schema/query.h"
#include "rules/policy/rule.h"

namespace trimtab::config {

/// Reads every `[[record]]`.
rules::Rules read_records(Section& root, Context context);

}  // namespace trimtab::config
