#pragma once

#include <string>

#include "rules/snapshot.h"

namespace trimtab::render {

/// One line a target, in columns.
std::string table(const rules::Snapshot& snapshot);

}  // namespace trimtab::render
