#pragma once

#include <string>

#include "render/notices.h"

namespace trimtab::render {

/// Each reading with its verdict, its query and that query's source, and a faulty one with when that began.
std::string readings_table(const rules::Decision& decision, const SourceStates& sources);

}  // namespace trimtab::render
