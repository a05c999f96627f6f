#pragma once

#include "config/schema/query.h"

namespace trimtab::config {

/// `[autoscalers]`. It also tells those of `sources` that teams may use how to name their namespaces.
std::optional<AutoscalerTerms> read_terms(Section& root, const Context& context, query::Sources& sources,
                                          Problems& problems);

}  // namespace trimtab::config
