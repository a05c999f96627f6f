#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/settings.h"
#include "rules/snapshot.h"

namespace trimtab::daemon {

struct LiveCycle {
  std::shared_ptr<const rules::Snapshot> snapshot;
  /// One line for each fleet that found no target at all, with the cause.
  std::vector<std::string> empty_fleets;
  /// One line for each target that two fleets match.
  std::vector<std::string> clashes;
};

/// Runs each query once, and decides on that alone: without history, and calling no webhook.
LiveCycle run_live_cycle(config::Settings settings);

}  // namespace trimtab::daemon
