#pragma once

#include <memory>
#include <vector>

#include "config/schema/query.h"
#include "rules/policy/record.h"

namespace trimtab::config {

/// Reads every `[[record]]`.
std::vector<std::shared_ptr<const rules::Record>> read_records(Section& root, Context context);

}  // namespace trimtab::config
