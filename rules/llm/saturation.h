#pragma once

#include <map>
#include <optional>
#include <span>

#include "breaker/sample_clock.h"
#include "rules/llm/capacity_learner.h"
#include "rules/llm/demand_watch.h"
#include "rules/llm/thresholds.h"
#include "rules/startup_timer.h"

namespace trimtab::rules {

/// How much history a pool with `saturation` needs to learn all that it would know had it been running.
Duration history_to_learn_from(const Pool& pool);

/// Works out the capacity that an LLM pool needs from its pods' series.
class SaturationWatch {
 public:
  struct Cycle {
    const Pool& pool;
    const Answer& pods;
    /// In the order of the pool's variants.
    std::span<const VariantFacts> variants;
    /// The requests that wait before any replica, if that is known.
    std::optional<double> at_gateway;
    Instant now;
  };

  tl::expected<SaturationEstimate, Fault> estimate(const Cycle& cycle);

  /// Of one replica, in parts: the configured size, or else how many of the slowest variant's it is worth.
  double size_of(const Pool& pool, const Variant& variant) const;
  /// Its size is to be learned, and its replicas have yet to show what they carry beside the others.
  bool is_unproven(const Pool& pool, const Variant& variant) const;
  LearnedVariant learned(const Pool& pool, const Variant& variant) const;
  /// Absent while the pool goes by its thresholds alone.
  std::optional<TokenDemand> demand() const {
    return has_tokens_ ? std::optional(demand_.demand()) : std::nullopt;
  }

 private:
  struct Known {
    CapacityLearner capacity;
    StartupTimer startup;
    std::optional<double> size;
  };

  void follow_counts(const Cycle& cycle);
  Pace pace_of(const Cycle& cycle, std::span<const VariantPods> pods);
  bool is_settled(const Cycle& cycle, const Pace& pace) const;
  bool is_idle(const Cycle& cycle, const DemandWatch::Sample& sum, const Pace& pace);
  SaturationEstimate by_learning(const Cycle& cycle, std::span<const VariantPods> pods, const Pace& pace,
                                 SaturationEstimate by_thresholds);
  void learn(const Cycle& cycle, std::span<const VariantPods> pods, const Pace& pace);
  void compare_variants(const Cycle& cycle, std::span<const VariantPods> pods);
  std::optional<SaturationEstimate> needed_for_demand(const Cycle& cycle, std::span<const VariantPods> pods,
                                                      const Pace& pace) const;

  std::map<TargetId, Known> variants_;
  DemandWatch demand_;
  breaker::SampleClock clock_;
  bool has_tokens_ = false;
  std::optional<Instant> learned_at_;
  std::optional<Instant> idle_since_;
  std::optional<Replicas> ready_;
  std::optional<Instant> grown_at_;
};

}  // namespace trimtab::rules
