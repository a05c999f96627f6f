#pragma once

#include "core/result.h"
#include "rules/snapshot.h"

/// When a result is too old to be served.
namespace trimtab::exporter {

/// The most that a working loop leaves between a decision's time and its successor.
Duration longest_gap(Duration interval);

/// Fails if what a cycle gave at `time` should have been replaced by now.
Result<void> check_fresh(Instant time, Duration interval, Instant now);
/// The count to act on, unless the decision has none or is too old.
Result<Replicas> fresh_desired(const rules::Decision& decision, Instant now);

/// Why a target that the snapshot lacks may exist all the same, if it may.
std::optional<std::string> doubt_of_absence(const rules::Snapshot& snapshot, bool ready,
                                            std::string_view name_space);

}  // namespace trimtab::exporter
