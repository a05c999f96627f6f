#pragma once

#include "config/import/fields.h"

namespace trimtab::config {

/// Sets `scale_up` and `scale_down` to what an HPA does with that `behavior`, or without one.
void import_behavior(const Fields& behavior, Draft& spec);

}  // namespace trimtab::config
