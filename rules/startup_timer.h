#pragma once

#include <optional>

#include "core/replicas.h"
#include "core/time.h"

namespace trimtab::rules {

/// Times how long a workload takes from a scale-up to the first of the new replicas being ready.
class StartupTimer {
 public:
  /// A wait of over `longest` was one for a node, and is left out. Gives whether one has just ended.
  bool observe(Replicas current, Replicas ready, Instant now, Duration longest) {
    const bool has_ended = wait_ && ready > wait_->ready && now - wait_->since <= longest;
    if (has_ended) {
      measured_ = now - wait_->since;
    }
    if (wait_ && (ready != wait_->ready || current <= ready)) {
      wait_.reset();
    } else if (settled_ && ready == settled_->ready && current > ready) {
      wait_ = {settled_->since, ready};
    }
    settled_ = current <= ready ? std::optional(Mark{now, ready}) : std::nullopt;
    return has_ended;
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
