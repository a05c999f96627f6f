#include "rules/workload.h"

#include <fmt/core.h>

#include "core/text.h"

namespace trimtab::rules {
namespace {

using breaker::FaultKind;

tl::expected<const WorkloadFacts*, breaker::Fault> up_to_date(const Watched& watched,
                                                              const TargetId& target) {
  if (watched.lost) {
    return tl::unexpected(*watched.lost);
  }
  const auto found = watched.workloads.find(target);
  if (found == watched.workloads.end()) {
    return breaker::fault(FaultKind::empty, "the cluster has no such workload");
  }
  return found->second.get();
}

}  // namespace

std::shared_ptr<const WorkloadFacts> Watched::find(const TargetId& target) const {
  const auto found = workloads.find(target);
  return found == workloads.end() ? nullptr : found->second;
}

breaker::Verdict Watched::read(Fact fact, const TargetId& target) const {
  return up_to_date(*this, target).and_then([&](const WorkloadFacts* workload) -> breaker::Verdict {
    if (!workload->replicas) {
      return breaker::fault(FaultKind::empty, workload->problem);
    }
    if (fact == Fact::rollout) {
      return workload->rolling_out ? 1 : 0;
    }
    return fact == Fact::ready ? workload->ready : *workload->replicas;
  });
}

tl::expected<std::string, breaker::Fault> Watched::state_of(const TargetId& target,
                                                            const Watch& watch) const {
  const auto workload = up_to_date(*this, target);
  if (!workload) {
    return forward_error(workload);
  }
  if (watch.state_from == Watch::StateFrom::temporal) {
    if (states_lost) {
      return tl::unexpected(*states_lost);
    }
    if (const auto& state = (*workload)->version_state) {
      return *state;
    }
    return breaker::fault(FaultKind::empty, "no WorkerDeployment lists it");
  }
  const bool from_label = watch.state_from == Watch::StateFrom::label;
  const Labels& entries = from_label ? (*workload)->labels : (*workload)->annotations;
  const auto found = entries.find(watch.state_key);
  if (found == entries.end() || trim(found->second).empty()) {
    return breaker::fault(FaultKind::empty,
                          fmt::format("the workload has no {} {}", from_label ? "label" : "annotation",
                                      quote(watch.state_key)));
  }
  return printable(trim(found->second), longest_name);
}

}  // namespace trimtab::rules
