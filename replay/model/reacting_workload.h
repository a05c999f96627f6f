#pragma once

#include <optional>

#include "replay/model/recorded_load.h"
#include "replay/model/service.h"

namespace trimtab::replay {

/// A workload whose signals answer to its count. Its rule has to be one from `with_offered_load`.
class ReactingWorkload : public WorkloadModel {
 public:
  ReactingWorkload(RecordedLoad::Settings settings, Reaction reaction)
      : settings_(settings), reaction_(std::move(reaction)) {}

  rules::Observation observe(const Recorded& recorded) override;
  void scale(Replicas desired, Instant now) override;
  const Workload* replicas() const override { return workload_ ? &*workload_ : nullptr; }
  std::optional<double> demand() const override;

 private:
  void begin(const rules::ScalingPolicy& policy, double load, Instant now);

  RecordedLoad::Settings settings_;
  Reaction reaction_;
  std::optional<Service> service_;
  /// The same replicas as a score counts them, without those of a rollout.
  std::optional<Workload> workload_;
};

}  // namespace trimtab::replay
