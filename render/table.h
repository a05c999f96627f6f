#pragma once

#include <string>

#include "render/columns.h"
#include "rules/snapshot.h"

namespace trimtab::render {

/// One line a target, in columns.
std::string table(const rules::Snapshot& snapshot);

/// How a shadow has compared with its workload. The decision has to have a tally.
Row shadow_heading();
Row shadow_row(const rules::Decision& decision);

}  // namespace trimtab::render
