#pragma once

#include "config/schema/query.h"

namespace trimtab::config {

/// The signal that a pool's `saturation` stands for.
rules::Signal read_saturation(Section section, const Context& context);

}  // namespace trimtab::config
