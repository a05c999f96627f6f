#pragma once

#include "exporter/metrics/gauge_table.h"
#include "rules/snapshot.h"

namespace trimtab::exporter {

/// Every sample of the targets, the pools, llm-d's gauges and the records.
void write_samples(const rules::Snapshot& snapshot, SampleSink& sink);

/// The same, for a scrape.
GaugeTable gauges_of(const rules::Snapshot& snapshot);

}  // namespace trimtab::exporter
