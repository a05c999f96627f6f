#pragma once

#include <deque>

#include "core/replicas.h"

namespace trimtab::promises {

/// A workload under the HPA that `trimtab manifests` prints, and what Prometheus shows of it.
class ModelHpa {
 public:
  struct Settings {
    double tolerance;
    /// In cycles, from a change of the count to its showing in `current`.
    int lag;
  };

  ModelHpa(Replicas replicas, Settings settings);

  /// One reconcile. In a rollout, the workload has surge pods beyond its count.
  void sync(Replicas desired, bool rolling_out);
  void overwrite(Replicas replicas) { replicas_ = replicas; }
  /// Call once a cycle.
  Replicas scrape();
  Replicas replicas() const { return replicas_; }

 private:
  Settings settings_;
  Replicas replicas_;
  std::deque<Replicas> proposals_;
  std::deque<Replicas> unscraped_;
};

}  // namespace trimtab::promises
