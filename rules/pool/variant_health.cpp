#include "rules/pool/variant_health.h"

namespace trimtab::rules {
namespace {

/// A single failure is mended by the next cycle's write, long before another variant could start.
constexpr int refusals_before_standing_in = 2;

}  // namespace

const WriteStatus* last_write_status(const TargetState& variant) {
  return variant.workload.writer && variant.readings->policy->write ? &variant.workload.writer->status()
                                                                    : nullptr;
}

// Replicas have stayed unready if the lowest count of that time is above the highest number that were ready.
void VariantHealth::judge(Supply& supply, const TargetState& variant, const Pool& pool, Instant now) {
  const Duration timeout = pool.pending_timeout;
  since_ = since_.value_or(now);
  counts_.record(now, supply.current);
  ready_.record(now, supply.ready);
  counts_.forget_up_to(now - timeout - Duration(1));
  ready_.forget_up_to(now - timeout - Duration(1));
  supply.stuck = supply.stuck || (now - *since_ >= timeout && counts_.extreme() > ready_.extreme());

  const WriteStatus* write = last_write_status(variant);
  refusals_ = write != nullptr && write->in_trouble() ? refusals_ + 1 : 0;
  supply.refused = supply.refused || refusals_ >= refusals_before_standing_in;

  const bool is_above = variant.share && supply.running > variant.share->share.count;
  above_share_since_ = is_above ? std::optional(above_share_since_.value_or(now)) : std::nullopt;
  supply.lingers = is_above && (supply.refused || now - *above_share_since_ >= pool.policy.settle);
}

}  // namespace trimtab::rules
