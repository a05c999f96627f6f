#pragma once

#include <string_view>

#include <cctz/time_zone.h>

#include "core/result.h"

namespace trimtab::config {

/// `Europe/Oslo`
Result<cctz::time_zone> parse_time_zone(std::string_view text);

}  // namespace trimtab::config
