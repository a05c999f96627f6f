#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/fault.h"
#include "core/labels.h"
#include "core/time.h"
#include "rules/policy/record.h"

namespace trimtab::rules {

struct RecordedSeries {
  /// Never null. The recordings of all cycles share them.
  std::shared_ptr<const Labels> labels;
  /// The last good one. Absent if there has been none within `hold`.
  std::optional<double> value;
  Duration age{};
  std::optional<Fault> fault;
};

/// Everything about one record in one cycle. It never changes, so any thread may read it.
struct Recording {
  std::shared_ptr<const Record> record;
  Moment time;
  std::vector<RecordedSeries> series;
  /// Set if the query failed as a whole.
  std::optional<Fault> failure;
  FaultCounts faults_seen{};
};

}  // namespace trimtab::rules
