#pragma once

#include <string_view>
#include <vector>

#include "query/reply.h"

namespace trimtab::query {

/// Marks the series by which a pod would count twice, because two jobs or two servers scrape it. Of each pod,
/// the scrape with the highest sum is kept. Empty if there are none to mark.
std::vector<bool> doubled_series(const InstantVector& vector, std::string_view pod_label);

}  // namespace trimtab::query
