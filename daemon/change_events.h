#pragma once

#include <vector>

#include "kube/write/events.h"
#include "rules/report.h"

namespace trimtab::daemon {

/// What the owner of a watched workload is told of a change.
std::vector<kube::Event> events_of(const rules::Change& change);

/// Those about bad annotations, which stay bad until their owner hears of it. Sending one again makes no
/// second Event.
std::vector<kube::Event> standing_events_of(const rules::Decision& decision);

}  // namespace trimtab::daemon
