#pragma once

#include "config/document/files.h"
#include "config/document/problem.h"
#include "config/document/value.h"

namespace trimtab::config {

tl::expected<Table, Problem> parse_toml(const SourceFile& file);

}  // namespace trimtab::config
