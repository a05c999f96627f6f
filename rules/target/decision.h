#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

#include "rules/pool/share.h"
#include "rules/target/readings.h"
#include "rules/target/shadow_tally.h"
#include "rules/write/write_status.h"

namespace trimtab::rules {

BOOST_DEFINE_FIXED_ENUM_CLASS(Action, std::uint8_t, up, down, no_change)
BOOST_DEFINE_FIXED_ENUM_CLASS(Stage, std::uint8_t, recommendation, window, rate_limit, breaker, rollout, zero,
                              bounds, pause, share, brake, budget, pin, freeze)

/// The count after one stage of the decision.
struct Step {
  Replicas replicas;
  Stage stage;
  /// Set if this stage, and not an earlier one, accounts for `replicas`.
  std::optional<Reason> reason;
  /// When a hold ends, as things stand.
  std::optional<WallTime> until;
};

using Steps = SmallVector<Step, 5>;

struct Counts {
  Replicas current;
  Replicas desired;
  /// What the believed signals ask for. While there is none, the last such count.
  Replicas recommended;

  double ratio() const { return current == 0 ? desired : static_cast<double>(desired) / current; }
};

/// The result of one step for one target or pool, with the readings that it rests on. No later step reads it,
/// and once it is published it never changes, so any thread may.
struct Decision : Readings {
  explicit Decision(Readings&& readings) : Readings(std::move(readings)) {}
  /// Its readings are yet to be filled in.
  Decision(const TargetId& id, std::shared_ptr<const ScalingPolicy> rule, Moment now)
      : Readings{id, std::move(rule), now} {}

  /// Absent, like the steps, until the workload's count has been read once.
  std::optional<Counts> counts;
  Steps steps;
  /// When the rollout first deferred the scale-down that is still wanted. It outlasts a hold by the breaker.
  std::optional<Instant> deferred_since;
  ChangeCounts changes_seen;
  /// Null unless it is a shadow that has had a decision.
  std::shared_ptr<const ShadowTally> shadow;
  /// Null unless a daemon writes it.
  std::shared_ptr<const WriteStatus> write;
  std::variant<std::monostate, std::shared_ptr<const PoolShares>, std::shared_ptr<const VariantShare>> role;

  /// Each is null unless the decision is of that kind.
  const PoolShares* as_pool() const { return role_as<PoolShares>(); }
  const VariantShare* as_variant() const { return role_as<VariantShare>(); }
  bool is_pool() const { return as_pool() != nullptr; }
  /// That of a variant's pool; otherwise null.
  const Decision* pool() const { return as_variant() != nullptr ? as_variant()->pool.get() : nullptr; }
  /// Null for a pool. Every other kind of rule gives its targets a policy of that type.
  const TargetPolicy* target_policy() const {
    return is_pool() ? nullptr : static_cast<const TargetPolicy*>(policy.get());
  }
  /// Of a variant; otherwise 0.
  Replicas unobtainable() const { return as_variant() != nullptr ? as_variant()->share.unobtainable : 0; }

  /// Null unless it is a variant of a pool with `saturation`.
  const LearnedVariant* learned() const {
    return as_variant() != nullptr && as_variant()->share.learned ? &*as_variant()->share.learned : nullptr;
  }
  /// The replicas that its budget withholds from it.
  Replicas cut() const;
  /// The query behind a reading; null if Kubernetes or a variant tells it.
  const Query* query_of(std::string_view reading, QueryUse use = QueryUse::required) const;
  /// From current to desired.
  Action action() const;
  Reason reason() const;
  /// The step that `reason` comes from.
  const Step* deciding_step() const;
  /// A rollout is holding back a scale-down.
  bool deferred() const;
  /// The kinds of fault that the breaker hears of, which for a variant is its pool's.
  FaultSet faults() const { return pool() != nullptr ? own_faults() | pool()->own_faults() : own_faults(); }
  bool faulty() const { return faults().any(); }

 private:
  template <typename Role>
  const Role* role_as() const {
    const auto* held = std::get_if<std::shared_ptr<const Role>>(&role);
    return held != nullptr ? held->get() : nullptr;
  }
};

}  // namespace trimtab::rules
