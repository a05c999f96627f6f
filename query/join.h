#pragma once

#include <vector>

#include "query/plan.h"
#include "query/reply.h"
#include "rules/observation/answer.h"

namespace trimtab::query {

/// Sorts a reply's series by the target that their labels name. One that names none is left out.
rules::Answer join_series(const Reply& reply, const rules::SeriesGrouping& grouping);

/// The same for each of the request's groupings.
std::vector<rules::Answer> join_series(const Reply& reply, const Plan::Request& request);

}  // namespace trimtab::query
