#include "rules/workload.h"

#include <fmt/core.h>

#include "core/text.h"

namespace trimtab::rules {
namespace {

tl::expected<const WorkloadFacts*, Fault> up_to_date(const WorkloadCache& watched, const TargetId& target) {
  if (watched.lost) {
    return tl::unexpected(*watched.lost);
  }
  const auto found = watched.workloads.find(target);
  if (found == watched.workloads.end()) {
    return make_fault(FaultKind::empty, "the cluster has no such workload");
  }
  return found->second.get();
}

}  // namespace

std::shared_ptr<const WorkloadFacts> WorkloadCache::find(const TargetId& target) const {
  const auto found = workloads.find(target);
  return found == workloads.end() ? nullptr : found->second;
}

Verdict WorkloadCache::read(Fact fact, const TargetId& target) const {
  return up_to_date(*this, target).and_then([&](const WorkloadFacts* workload) -> Verdict {
    if (!workload->replicas) {
      return make_fault(FaultKind::empty, workload->problem);
    }
    if (fact == Fact::rollout) {
      return workload->rolling_out ? 1 : 0;
    }
    return fact == Fact::ready ? workload->ready : *workload->replicas;
  });
}

tl::expected<std::string, Fault> WorkloadCache::state_of(const TargetId& target,
                                                         const WorkloadSelector& watch) const {
  const auto workload = up_to_date(*this, target);
  if (!workload) {
    return forward_error(workload);
  }
  if (watch.state_from == WorkloadSelector::StateFrom::temporal) {
    if (states_lost) {
      return tl::unexpected(*states_lost);
    }
    if (const auto& state = (*workload)->version_state) {
      return *state;
    }
    return make_fault(FaultKind::empty, "no WorkerDeployment lists it");
  }
  const bool from_label = watch.state_from == WorkloadSelector::StateFrom::label;
  const Labels& entries = from_label ? (*workload)->labels : (*workload)->annotations;
  const auto found = entries.find(watch.state_key);
  if (found == entries.end() || trim(found->second).empty()) {
    return make_fault(FaultKind::empty,
                      fmt::format("the workload has no {} {}", from_label ? "label" : "annotation",
                                  quote(watch.state_key)));
  }
  return printable(trim(found->second), longest_name);
}

}  // namespace trimtab::rules
