#pragma once

#include "cli/commands.h"
#include "core/target_id.h"

namespace trimtab::cli {

/// `explain`, for a `past` that has a time.
Exit explain_at(const ConfigPaths& paths, const TargetId& target, const PastTime& past, bool as_json);

}  // namespace trimtab::cli
