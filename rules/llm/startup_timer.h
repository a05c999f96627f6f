#pragma once

#include <optional>

#include "core/replicas.h"
#include "core/time.h"

namespace trimtab::rules {

/// Times how long a workload takes from a scale-up to the first of the new replicas being ready.
class StartupTimer {
 public:
  /// A wait of over `longest` was one for a node, and is left out.
  void observe(Replicas current, Replicas ready, Instant now, Duration longest) {
    if (wait_ && ready > wait_->ready && now - wait_->since <= longest) {
      measured_ = now - wait_->since;
    }
    if (wait_ && (ready != wait_->ready || current <= ready)) {
      wait_.reset();
    } else if (settled_ && ready == settled_->ready && current > ready) {
      wait_ = {settled_->since, ready};
    }
    settled_ = current <= ready ? std::optional(Mark{now, ready}) : std::nullopt;
  }

  std::optional<Duration> measured() const { return measured_; }

 private:
  struct Mark {
    Instant since;
    Replicas ready;
  };

  /// Of the last cycle, if all replicas were ready in it.
  std::optional<Mark> settled_;
  std::optional<Mark> wait_;
  std::optional<Duration> measured_;
};

}  // namespace trimtab::rules
