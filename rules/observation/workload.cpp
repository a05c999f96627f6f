#include "rules/observation/workload.h"

#include "core/text.h"

namespace trimtab::rules {
namespace {

std::optional<Fault> watch_fault(const WorkloadCache& cache, const WorkloadFacts* workload) {
  if (!cache.lost && workload == nullptr) {
    return Fault{FaultKind::empty, "the cluster has no such workload"};
  }
  return cache.lost;
}

}  // namespace

std::shared_ptr<const WorkloadFacts> WorkloadCache::find(const TargetId& target) const {
  const auto found = workloads.find(target);
  return found == workloads.end() ? nullptr : found->second;
}

std::optional<Fault> WorkloadCache::count_fault(const WorkloadFacts* workload) const {
  if (!lost && workload != nullptr && !workload->replicas) {
    return Fault{FaultKind::empty, workload->problem};
  }
  return watch_fault(*this, workload);
}

TextVerdict WorkloadCache::state_of(const WorkloadFacts* workload, const WorkloadSelector& watch) const {
  if (auto fault = watch_fault(*this, workload); fault || workload == nullptr) {
    return tl::unexpected(std::move(*fault));
  }
  if (watch.state_from == WorkloadSelector::StateFrom::temporal) {
    if (states_lost) {
      return tl::unexpected(*states_lost);
    }
    if (const auto& state = workload->version_state) {
      return *state;
    }
    return make_fault(FaultKind::empty, "no WorkerDeployment lists it");
  }
  const bool from_label = watch.state_from == WorkloadSelector::StateFrom::label;
  const Labels& entries = from_label ? workload->labels : workload->annotations;
  const auto found = entries.find(watch.state_key);
  if (found == entries.end() || trim(found->second).empty()) {
    return make_fault(FaultKind::empty,
                      fmt::format("the workload has no {} {}", from_label ? "label" : "annotation",
                                  quote(watch.state_key)));
  }
  return printable(trim(found->second), longest_name);
}

}  // namespace trimtab::rules
