#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "rules/llm/learned.h"
#include "rules/policy/rule.h"
#include "rules/target/reason.h"

namespace trimtab::rules {

struct Decision;

/// What a pool has allotted to one of its variants, in replicas.
struct Share {
  Replicas count = 0;
  /// Its count in the mix that the pool is on its way to.
  Replicas goal = 0;
  /// Set if `count` is above that for the sake of another variant.
  std::optional<Reason> reason;
  Replicas current = 0;
  Replicas ready = 0;
  /// Those of `count` that stay unready, or whose write is refused.
  Replicas unobtainable = 0;
  /// Its part of the pool's own minimum.
  Replicas least = 0;
  /// What it would have without its budget, and the most that this allows.
  Replicas wanted = 0;
  std::optional<Replicas> ceiling;
  /// Set if it has no use for all that is its due, since another variant does the work.
  std::optional<Replicas> content_with;
  /// Of one replica, in parts.
  double size = 1;
  /// Set in a pool with `saturation`.
  std::optional<LearnedVariant> learned;
};

/// What a pool's decision has beyond a target's.
struct PoolShares {
  std::shared_ptr<const Pool> pool;
  /// In the order of its variants.
  std::vector<Share> shares;
  /// Set once `saturation` has token counters to go by.
  std::optional<TokenDemand> demand;
};

/// What a variant's decision has beyond that of another target.
struct VariantShare {
  std::shared_ptr<const Decision> pool;
  Share share;
};

}  // namespace trimtab::rules
