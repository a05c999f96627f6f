#pragma once

#include <memory>
#include <optional>
#include <vector>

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
};

/// What a pool's decision has beyond a target's.
struct PoolShares {
  std::shared_ptr<const Pool> pool;
  /// In the order of its variants.
  std::vector<Share> shares;
};

/// What a variant's decision has beyond that of another target.
struct VariantShare {
  std::shared_ptr<const Decision> pool;
  Share share;
};

}  // namespace trimtab::rules
