#pragma once

#include "config/schema/query.h"
#include "rules/policy/signal.h"

namespace trimtab::config {

/// Whether the signal is a total, a level or a backlog, with the keys of that kind. Its name and query have
/// been read.
void read_kind(Section& section, Context context, rules::Signal& signal);

}  // namespace trimtab::config
