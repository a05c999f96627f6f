#pragma once

#include <string>

#include "rules/snapshot.h"

namespace trimtab::exporter {

/// Appends every target's series in Prometheus's text format, byte for byte as prometheus-cpp would write
/// them but without building an object for each.
void write_gauges(const rules::Snapshot& snapshot, std::string& out);

}  // namespace trimtab::exporter
