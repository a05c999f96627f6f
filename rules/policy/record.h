#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "breaker/jump.h"
#include "core/labels.h"
#include "rules/policy/query.h"

namespace trimtab::rules {

/// One `[[record]]` of the configuration.
struct Record {
  std::string name;
  /// For series without a `namespace` label.
  std::optional<std::string> name_space;
  Query query;
  breaker::JumpSettings jump;
  Duration hold = std::chrono::minutes(5);
  Duration interval = std::chrono::seconds(15);
};

struct RecordedSeries {
  Labels labels;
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
