#pragma once

#include <optional>

#include "replay/explain/timeline.h"
#include "replay/model/workload_model.h"

namespace trimtab::replay {

/// A workload that does what the real one did, whatever is decided.
class AsItRan : public WorkloadModel {
 public:
  /// `timeline` has to outlive it.
  explicit AsItRan(const Timeline& timeline) : timeline_(timeline) {}

  rules::Observation observe(const Recorded& recorded) override;
  void scale(Replicas /*desired*/, Instant /*now*/) override {}
  const Workload* replicas() const override { return nullptr; }

 private:
  void bridge_gap(const Recorded& recorded, rules::Observation& observation);

  const Timeline& timeline_;
  std::optional<double> last_count_;
};

}  // namespace trimtab::replay
