#pragma once

#include <optional>

#include "rules/policy/rule.h"

namespace trimtab::replay {

/// The settings that `tune` chooses.
struct Candidate {
  /// The share of what a replica really carries that `per_replica` is.
  double utilization;
  Duration window;
  double tolerance;
  /// None without a forecast.
  std::optional<double> risk;

  /// What the policy has, if its `per_replica` is that share.
  static Candidate of(const rules::ScalingPolicy& policy, double utilization);
  bool operator==(const Candidate&) const = default;
};

/// It has a `per_replica` that a replay can score.
inline bool is_tunable(const rules::Signal& signal) {
  return signal.is_total() && signal.demand && !signal.saturation;
}

/// `today` is the rule's own candidate, and `startup` that of a forecast which has none.
rules::Rule with_candidate(const rules::Rule& rule, const Candidate& today, const Candidate& candidate,
                           Duration startup);

}  // namespace trimtab::replay
