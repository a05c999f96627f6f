#include "replay/explain/as_it_ran.h"

#include <memory>
#include <string>
#include <variant>

#include "core/names.h"
#include "replay/explain/narrowing.h"

namespace trimtab::replay {
namespace {

std::shared_ptr<const rules::WorkloadFacts> annotated(rules::WorkloadFacts workload,
                                                      const Timeline::Facts& then) {
  erase_pins_and_pauses(workload.annotations);
  if (then.pin) {
    workload.annotations[pin_annotation] = std::to_string(*then.pin);
  }
  if (then.paused) {
    workload.annotations[paused_annotation] = "true";
  }
  return std::make_shared<const rules::WorkloadFacts>(std::move(workload));
}

}  // namespace

rules::Observation AsItRan::observe(const Recorded& recorded) {
  rules::Observation observation = recorded.observer.observe(recorded.target);
  // Its counts answered to a daemon's decisions, and its pins and pauses are those of the time.
  observation.source = rules::CountSource::live;
  if (observation.workload && observation.workload->facts) {
    bridge_gap(recorded, observation);
    observation.workload->facts =
        annotated(*observation.workload->facts, timeline_.at(recorded.target, recorded.frame.time()));
  }
  return observation;
}

// The daemon had its count from Kubernetes, whether or not its gauges were being recorded.
void AsItRan::bridge_gap(const Recorded& recorded, rules::Observation& observation) {
  const rules::TargetPolicy& policy = recorded.observer.policy();
  if (const auto counts = recorded.observer.values(policy.watch()->recorded, recorded.target, nullptr);
      !counts.empty()) {
    last_count_ = counts.front();
  } else if (last_count_) {
    observation.current = *last_count_;
    if (policy.ready && std::holds_alternative<rules::KubernetesField>(*policy.ready)) {
      observation.ready = *last_count_;
    }
  }
}

}  // namespace trimtab::replay
