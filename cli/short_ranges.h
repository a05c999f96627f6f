#pragma once

#include <string>
#include <vector>

#include "config/settings.h"

namespace trimtab::cli {

/// One line for each range in a query that can hold fewer than the two samples that a rate needs. Unless a
/// source has a `scrape_interval`, it is asked how many there are.
std::vector<std::string> short_ranges(const config::Settings& settings);

}  // namespace trimtab::cli
