#pragma once

#include <algorithm>
#include <random>

#include "core/time.h"

namespace trimtab::net {

/// How long to wait before trying again. The jitter keeps instances apart.
class Backoff {
 public:
  static constexpr std::chrono::milliseconds shortest{400};
  static constexpr std::chrono::seconds longest{10};
  /// After so long without a failure, it starts again from the shortest.
  static constexpr std::chrono::minutes calm{1};

  Duration next(Instant now, Duration at_least = {}) {
    limit_ = now >= calm_at_ ? shortest : std::min<Duration>(2 * limit_, longest);
    const Duration delay = std::max(at_least, between(limit_ / 2, limit_));
    calm_at_ = now + delay + calm;
    return delay;
  }

  Duration between(Duration least, Duration most) {
    return Duration(std::uniform_int_distribution<Duration::rep>(least.count(), most.count())(jitter_));
  }

 private:
  Duration limit_{};
  Instant calm_at_ = Instant::min();
  std::minstd_rand jitter_{std::random_device()()};
};

}  // namespace trimtab::net
