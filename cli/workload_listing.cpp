#include "cli/workload_listing.h"

#include "kube/workloads/workloads.h"

namespace trimtab::cli {

std::map<rules::PartId, rules::WorkloadCache> list_workloads(const kube::ClusterSettings& settings,
                                                             const rules::Rules& rules) {
  std::size_t watching = 0;
  for (const rules::Rule& rule : rules) {
    for (const rules::RulePart& part : parts_of(rule)) {
      watching += part.policy.watch() != nullptr ? 1 : 0;
    }
  }
  std::map<rules::PartId, rules::WorkloadCache> all;
  if (watching == 0) {
    return all;
  }
  net::EventLoop loop;
  kube::Client client(loop, settings);
  const auto on_all = [&](const rules::PartId& part, const rules::WorkloadCache& cache) {
    all.try_emplace(part, cache);
    if (all.size() == watching) {
      loop.stop();
    }
  };
  kube::Workloads workloads(loop, client,
                            {.on_all = on_all, .on_one = [](auto&&...) {}, .on_incident = [](auto&&...) {}});
  workloads.apply({.upserted = rules});
  loop.run();
  return all;
}

}  // namespace trimtab::cli
