#pragma once

#include <string>
#include <vector>

#include "test/support/scenario.h"

namespace trimtab::test {

/// `default/web` as a watched Deployment with the query `load`,, at 100 per replica and at most 50 replicas.
std::string watched_target(std::string_view more_keys = "write = true", std::string_view deployment = "web");

/// A scenario whose one target watches a workload, in an instance that leads. Each write is carried out at
/// once.
class WatchedScenario : public Scenario {
 public:
  /// It has had `replicas`, and the load that they carry, for long enough to fill every memory.
  explicit WatchedScenario(Replicas replicas, const std::string& targets = watched_target());

  /// Each returns the workload's count afterwards.
  Replicas run(int cycles = 1);
  Replicas scale(Replicas count, const std::string& manager);
  Replicas annotate(Labels annotations);
  /// Tells the engine of a change to `workload`.
  Replicas notice();
  Replicas lead(rules::Leadership::Role role);
  /// Tells the engine all anew, with these losses.
  void see(rules::WorkloadCache watched = {});

  rules::WriteState write_state() const { return decision().write->state; }

  rules::WorkloadFacts workload{.name_space = "default", .object = {{"apps", "Deployment"}, "v1", "web"}};
  bool writes_fail = false;
  bool failures_are_costly = false;
  /// The counts that were written, or would have been.
  std::vector<Replicas> writes;

 private:
  Replicas carry_out(std::vector<rules::WriteOrder> orders);
  rules::Report tell();
};

}  // namespace trimtab::test
