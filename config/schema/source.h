#pragma once

#include "config/document/section.h"
#include "config/settings.h"

namespace trimtab::config {

/// `[prometheus]`, and every `[source.NAME]`.
query::Sources read_sources(Section& root, Duration interval);

}  // namespace trimtab::config
