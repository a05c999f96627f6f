#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "config/settings.h"
#include "rules/snapshot.h"

namespace trimtab::cli {

struct LiveCycle {
  std::shared_ptr<const rules::Snapshot> snapshot;
  /// One line for each fleet that found no target at all, with the cause.
  std::vector<std::string> empty_fleets;
  /// One line for each target that two fleets match.
  std::vector<std::string> clashes;
  /// The rule that has each target.
  std::map<TargetId, rules::Rule> owners;
};

/// One line for each URL that does not answer, of the sources that have several. A cycle would not show them.
std::vector<std::string> failing_urls(const query::Sources& sources);

/// Runs each query once, and decides on that alone: without history, and calling no webhook.
LiveCycle run_live_cycle(config::Settings settings);

}  // namespace trimtab::cli
