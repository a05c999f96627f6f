#pragma once

#include <optional>

#include "core/time.h"

namespace trimtab::rules {

/// What one replica of a variant carries.
struct ReplicaCapacity {
  /// A second, with which requests begin to wait.
  double tokens;
  /// The share of that which a replica has been seen to carry. The rest is worked out from its cache.
  double confidence;
};

/// What a pool has learned of a variant.
struct LearnedVariant {
  std::optional<ReplicaCapacity> capacity;
  Duration startup;
};

/// A pool's demand, in tokens a second.
struct TokenDemand {
  /// What arrives now, whether it is served or not.
  double arriving;
  /// What the pool is sized for.
  double planned;
};

}  // namespace trimtab::rules
