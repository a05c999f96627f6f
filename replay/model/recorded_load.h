#pragma once

#include <memory>
#include <optional>

#include "replay/model/workload_model.h"

namespace trimtab::replay {

/// A workload that takes on each decision at once, and whose load is the recorded one whatever its count.
/// Only its counts, and how many pods share the load, follow the decisions.
class RecordedLoad : public WorkloadModel {
 public:
  struct Settings {
    /// Otherwise the recorded count, or else what the first values want.
    std::optional<Replicas> start;
    Duration startup{};
  };

  explicit RecordedLoad(Settings settings) : settings_(settings) {}
  static MakeModel maker(Settings settings) {
    return [settings] { return std::make_unique<RecordedLoad>(settings); };
  }

  rules::Observation observe(const Recorded& recorded) override;
  void scale(Replicas desired, Instant now) override;
  const Workload* replicas() const override { return workload_ ? &*workload_ : nullptr; }

 private:
  Verdict read_current(const Recorded& recorded, const Verdict& real);

  Settings settings_;
  std::optional<Workload> workload_;
  /// The data has had a count for it.
  bool counted_ = false;
};

/// None unless the verdict is a count of replicas.
std::optional<Replicas> count_in(const Verdict& verdict);

}  // namespace trimtab::replay
