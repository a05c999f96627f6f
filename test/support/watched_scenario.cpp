#include "test/support/watched_scenario.h"

#include <algorithm>

namespace trimtab::test {

std::string watched_target(std::string_view more_keys, std::string_view deployment) {
  return fmt::format(R"([kubernetes]
[[target]]
workload = "Deployment/{}"
max = 50
{}
[[target.signal]]
name = "load"
query = "load"
per_replica = 100
jump = false
)",
                     deployment, more_keys);
}

WatchedScenario::WatchedScenario(Replicas replicas, const std::string& targets) : Scenario(targets) {
  workload.replicas = workload.ready = replicas;
  see();
  lead(rules::Leadership::Role::leader);
  set("load", replicas * 100);
  run(2 * window_cycles);
}

Replicas WatchedScenario::run(int cycles) {
  for (int done = 0; done < cycles; ++done) {
    cycle();
    carry_out(report().writes);
  }
  return *workload.replicas;
}

Replicas WatchedScenario::scale(Replicas count, const std::string& manager) {
  workload.replicas = count;
  workload.manager = manager;
  return notice();
}

Replicas WatchedScenario::annotate(Labels annotations) {
  workload.annotations = std::move(annotations);
  return notice();
}

Replicas WatchedScenario::notice() {
  return carry_out(tell().writes);
}

Replicas WatchedScenario::lead(rules::Leadership::Role role) {
  return carry_out(engine().set_leadership({role, "another"}, now().steady).writes);
}

void WatchedScenario::see(rules::WorkloadCache watched) {
  watched.workloads[{"default", "web"}] = std::make_shared<const rules::WorkloadFacts>(workload);
  carry_out(engine().replace_workloads(part(), std::move(watched), now().steady).writes);
}

rules::Report WatchedScenario::tell() {
  return engine().update_workload(part(), {"default", "web"},
                                  std::make_shared<const rules::WorkloadFacts>(workload), now().steady);
}

Replicas WatchedScenario::carry_out(std::vector<rules::WriteOrder> orders) {
  using Outcome = rules::WriteResult::Outcome;
  for (std::size_t next = 0; next < orders.size(); ++next) {
    const rules::WriteOrder order = orders[next];
    writes.push_back(order.count);
    const rules::WriteResult result{writes_fail ? Outcome::failed : Outcome::written,
                                    rules::WriteError::forbidden, "no", failures_are_costly};
    std::ranges::copy(engine().end_write(order.target, result, now().steady).writes,
                      std::back_inserter(orders));
    if (!writes_fail) {
      workload.replicas = workload.ready = order.count;
      workload.manager = "trimtab";
      std::ranges::copy(tell().writes, std::back_inserter(orders));
    }
  }
  return *workload.replicas;
}

}  // namespace trimtab::test
