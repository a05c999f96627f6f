#pragma once

#include <functional>
#include <string>

#include "query/reply.h"

namespace trimtab::query {

/// The labels of a slice last only during the call.
using OnSlice = std::function<void(const InstantVector& slice)>;

/// Takes the complete series out of the body of a reply that is still arriving, so that a large one is never
/// whole in memory. What is left goes on to become a reply with the other series, and `ReplyParser` reads and
/// judges that. This knows only the one layout that Prometheus writes, and so takes a fifth of the parser's
/// time. It stops at a series that is any different, and gives false if that is the first.
bool take_slice(std::string& body, const OnSlice& on_slice);
/// The same for a range of one step, which is how the history of the largest fleets is read.
bool take_slice(std::string& body, const Steps& one_step, const OnSlice& on_slice);

}  // namespace trimtab::query
