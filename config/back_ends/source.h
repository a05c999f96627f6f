#pragma once

#include "config/document/section.h"
#include "config/settings.h"

namespace trimtab::config {

/// `[prometheus]`, and every `[source.NAME]`.
query::Sources read_sources(Section& root, Duration interval);

/// Refuses a name that is Trimtab's to set.
Result<std::string> parse_parameter_name(std::string_view name);

}  // namespace trimtab::config
