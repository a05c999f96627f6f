#pragma once

#include "exporter/metrics/gauge_table.h"
#include "rules/snapshot.h"

namespace trimtab::exporter {

/// Every target's series. Their text is byte for byte what prometheus-cpp would write, but no object is
/// built for each.
GaugeTable gauges_of(const rules::Snapshot& snapshot);

}  // namespace trimtab::exporter
