#include "rules/write/publisher.h"

#include <algorithm>
#include <utility>

#include "rules/active_rule.h"

namespace trimtab::rules {
namespace {

bool is_temporal_version(const Target& target) {
  return target.owner != nullptr &&
         std::ranges::any_of(parts_of(target.owner->rule), [](const RulePart& part) {
           const WorkloadSelector* watch = part.policy.watch();
           return watch != nullptr && watch->state_from == WorkloadSelector::StateFrom::temporal;
         });
}

}  // namespace

void Publisher::publish_cycle(Target& target, std::shared_ptr<Decision> decision) {
  if (const auto& writer = target.state.workload.writer; writer && decision->policy->write) {
    writer->begin_cycle();
  }
  decision->write = plan_write(target, *decision);
  Snapshot::Entry before = std::exchange(target.published, std::move(decision));
  report_.add_cycle(std::move(before), target.published);
}

void Publisher::publish_revision(Target& target, std::shared_ptr<Decision> revised) {
  auto status = plan_write(target, revised ? *revised : *target.published);
  if (!revised && status == target.published->write) {
    return;
  }
  revised = revised ? std::move(revised) : std::make_shared<Decision>(*target.published);
  revised->write = std::move(status);
  Snapshot::Entry before = std::exchange(target.published, std::move(revised));
  report_.add_revision(std::move(before), target.published);
}

std::shared_ptr<const WriteStatus> Publisher::plan_write(Target& target, const Decision& decision) {
  if (!leadership_ || !decision.policy->write) {
    return nullptr;
  }
  WorkloadState& workload = target.state.workload;
  if (!workload.writer) {
    workload.writer = std::make_unique<WritePlanner>();
  }
  if (const auto count = workload.writer->plan(decision, {workloads_, *leadership_, now_})) {
    report_.writes.push_back({decision.target, decision.workload, *count, is_temporal_version(target),
                              workload.writer->has_failed()});
  }
  // Beside its own HPA, the move may yet be made.
  if (workload.history && workload.writer->blocked() && own_hpa(decision) == nullptr) {
    workload.history->fail_move();
  }
  const WriteStatus& status = workload.writer->status();
  const bool is_same = target.published && target.published->write && *target.published->write == status;
  return is_same ? target.published->write : std::make_shared<const WriteStatus>(status);
}

}  // namespace trimtab::rules
