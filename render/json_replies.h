#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/replicas.h"
#include "core/result.h"

namespace trimtab::render {

// Reads the JSON that a webhook or a running daemon answers with.

/// The count in a webhook's `{"replicas": N}`. A body without that member has none, and is no error.
Result<std::optional<Replicas>> read_advice(std::string_view body);
/// The message of what `error_json` has written.
std::optional<std::string> read_error(std::string_view body);
/// Whether it begins as the daemon's JSON for one target or for all does.
bool is_targets_json(std::string_view body);

}  // namespace trimtab::render
