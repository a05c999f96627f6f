#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "rules/llm/saturation.h"
#include "rules/pool/pool_observation.h"
#include "rules/pool/variant_health.h"

namespace trimtab::rules {

/// All that one step of a pool leaves for the next.
struct PoolState {
  TargetState demand;
  /// In the order of the last step's variants.
  std::vector<Share> shares;
  /// What signals, minimums and the breaker have asked for in the scale-down window.
  HighWindow<Replicas> asked;
  std::map<TargetId, VariantHealth> health;
  SaturationWatch saturation;
};

struct PoolDecisions {
  std::shared_ptr<const Decision> pool;
  std::vector<std::shared_ptr<Decision>> variants;
};

/// One cycle of a pool: screens its variants, takes its demand through `step`, and shares that out among
/// them.
PoolDecisions step_pool(const std::shared_ptr<const Pool>& pool, PoolState& state,
                        std::span<TargetState* const> variants, PoolObservation observation);

}  // namespace trimtab::rules
