#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/policy/policy.h"

namespace trimtab::rules {

inline constexpr std::string_view annotation_prefix = "trimtab/";

struct Pin {
  std::optional<Replicas> count;
  std::optional<WallTime> until;

  bool operator==(const Pin&) const = default;
};

/// What a workload's owner has set on it.
struct Annotations {
  BoundsOverride bounds;
  /// By signal.
  std::map<std::string, double, std::less<>> per_replica;
  std::optional<WallTime> paused_until;
  /// The workload's own, and then its Autoscaler's.
  std::array<Pin, 2> pins;
  /// A sentence for each that cannot be followed as written.
  std::vector<std::string> problems;

  /// The first that has not ended; null if there is none.
  const Pin* pin_at(WallTime time) const;

  bool operator==(const Annotations&) const = default;
};

/// One that cannot be read keeps its value from `last`. `state_key` is no setting, even under the prefix.
Annotations read_annotations(const Labels& written, const ScalingPolicy& policy, std::string_view state_key,
                             const Annotations& last);

}  // namespace trimtab::rules
