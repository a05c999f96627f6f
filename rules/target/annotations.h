#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/policy/policy.h"

namespace trimtab::rules {

inline constexpr std::string_view annotation_prefix = "trimtab/";

/// What a workload's owner has set on it.
struct Annotations {
  BoundsOverride bounds;
  /// By signal.
  std::map<std::string, double, std::less<>> per_replica;
  std::optional<WallTime> paused_until;
  /// A sentence for each that cannot be followed as written.
  std::vector<std::string> problems;

  bool operator==(const Annotations&) const = default;
};

/// One that cannot be read keeps its value from `last`. `state_key` is no setting, even under the prefix.
Annotations read_annotations(const Labels& written, const ScalingPolicy& policy, std::string_view state_key,
                             const Annotations& last);

}  // namespace trimtab::rules
