#pragma once

#include "exporter/metrics/samples.h"
#include "rules/snapshot.h"

namespace trimtab::exporter {

/// The series of every record, with their ages and faults.
void write_records(const rules::Snapshot& snapshot, SampleSink& sink);

}  // namespace trimtab::exporter
