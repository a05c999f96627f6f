#pragma once

#include <memory>
#include <optional>

#include "rules/report.h"
#include "rules/target_table.h"

namespace trimtab::rules {

/// Completes the decisions of one rule's part with how their writes stand, makes them the published ones, and
/// reports the writes and changes that follow.
class Publisher {
 public:
  /// Without `leadership`, nothing is written.
  Publisher(const std::optional<Leadership>& leadership, const WorkloadCache& workloads, Instant now,
            Report& report)
      : leadership_(leadership), workloads_(workloads), now_(now), report_(report) {}

  void publish_cycle(Target& target, std::shared_ptr<Decision> decision);
  /// Between cycles. Without a `revised` decision, the write of the published one is planned again.
  void publish_revision(Target& target, std::shared_ptr<Decision> revised);

 private:
  /// Gives the status for the decision, which is the published one if that has not changed.
  std::shared_ptr<const WriteStatus> plan_write(Target& target, const Decision& decision);

  const std::optional<Leadership>& leadership_;
  const WorkloadCache& workloads_;
  Instant now_;
  Report& report_;
};

}  // namespace trimtab::rules
