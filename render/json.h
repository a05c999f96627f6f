#pragma once

#include <string>
#include <string_view>

#include "rules/snapshot.h"

namespace trimtab::render {

std::string target_json(const rules::Decision& decision);
/// `{"targets": [...]}`
std::string targets_json(const rules::Snapshot& snapshot);
/// `{"error": "..."}`
std::string error_json(std::string_view message);

}  // namespace trimtab::render
