#pragma once

#include <optional>

#include "core/window.h"
#include "rules/pool/allocation.h"
#include "rules/target/state.h"

namespace trimtab::rules {

/// How well one variant has delivered the replicas that it was given.
class VariantHealth {
 public:
  /// Marks the supply as stuck, refused or lingering. `variant` is as its last decision left it.
  void judge(Supply& supply, const TargetState& variant, const Pool& pool, Instant now);

 private:
  std::optional<Instant> since_;
  LowWindow<Replicas> counts_;
  HighWindow<Replicas> ready_;
  int refusals_ = 0;
  std::optional<Instant> above_share_since_;
};

/// Null unless the variant's last decision was one to be written.
const WriteStatus* last_write_status(const TargetState& variant);

}  // namespace trimtab::rules
