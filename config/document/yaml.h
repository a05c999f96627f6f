#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "config/document/files.h"
#include "config/document/problem.h"
#include "config/document/value.h"

namespace trimtab::config {

/// Each document of the file that is not empty, with its types as kubectl reads them. A member that is null
/// is left out, as Kubernetes does.
tl::expected<std::vector<Value>, Problem> parse_yaml(const SourceFile& file, std::size_t lines_before = 0);

/// The Kubernetes objects among some documents: each list gives its items.
std::vector<const Value*> objects_in(std::span<const Value> documents);

}  // namespace trimtab::config
