#pragma once

#include "query/reply.h"
#include "rules/answer.h"

namespace trimtab::query {

/// Sorts a reply's series by the target that their labels name. One that names none is left out.
rules::Answer join_series(const Reply& reply, const rules::SeriesGrouping& view);

}  // namespace trimtab::query
