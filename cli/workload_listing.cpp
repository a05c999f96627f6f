#include "cli/workload_listing.h"

#include <set>

#include "kube/workloads/workloads.h"

namespace trimtab::cli {

std::vector<rules::WorkloadCache> list_workloads(const kube::ClusterSettings& settings,
                                                 const rules::Rules& rules) {
  std::vector<rules::WorkloadCache> all(rules.size());
  std::set<std::size_t> untold;
  for (std::size_t job = 0; job < rules.size(); ++job) {
    if (rules[job]->watch) {
      untold.insert(job);
    }
  }
  if (untold.empty()) {
    return all;
  }
  net::EventLoop loop;
  kube::Client client(loop, settings);
  const auto on_all = [&](std::size_t job, rules::WorkloadCache watched) {
    if (untold.erase(job) > 0) {
      all[job] = std::move(watched);
    }
    if (untold.empty()) {
      loop.stop();
    }
  };
  kube::Workloads workloads(loop, client,
                            {.on_all = on_all, .on_one = [](auto&&...) {}, .on_incident = [](auto&&...) {}});
  workloads.configure(rules);
  loop.run();
  return all;
}

}  // namespace trimtab::cli
