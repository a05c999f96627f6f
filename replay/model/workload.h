#pragma once

#include <deque>

#include "core/replicas.h"
#include "core/time.h"

namespace trimtab::replay {

/// Replicas that take time to start. Those that it begins with are ready.
class Workload {
 public:
  Workload(Replicas count, Duration startup) : count_(count), ready_(count), startup_(startup) {}

  /// A scale-down takes the newest first.
  void scale(Replicas count, Instant now);
  /// Lets those that have had their time become ready.
  void advance(Instant now);

  Replicas count() const { return count_; }
  Replicas ready() const { return ready_; }

 private:
  struct Batch {
    Instant ready_at;
    Replicas count;
  };

  Replicas count_;
  Replicas ready_;
  Duration startup_;
  std::deque<Batch> starting_;
};

}  // namespace trimtab::replay
