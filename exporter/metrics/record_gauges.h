#pragma once

#include <string>

#include "rules/snapshot.h"

namespace trimtab::exporter {

/// Appends the series of every record, with their ages and faults, in Prometheus's text format.
void write_records(const rules::Snapshot& snapshot, std::string& out);

}  // namespace trimtab::exporter
