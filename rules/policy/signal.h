#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "breaker/jump.h"
#include "rules/policy/query.h"

namespace trimtab::rules {

/// When the pods of an LLM server count as full.
struct Saturation {
  double kv_limit = 0.8;
  double kv_spare = 0.1;
  double queue_limit = 5;
  double queue_spare = 3;
  /// Without one, a pod is known by its name.
  std::optional<std::string> variant_label;

  bool operator==(const Saturation&) const = default;
};

struct Signal {
  enum class Kind : std::uint8_t {
    /// A load that replicas share: `goal` is what one carries.
    total,
    /// A level such as latency: `goal` is the setpoint.
    level,
  };

  std::string name;
  Query query;
  Kind kind = Kind::total;
  double goal = 1;
  /// Set if it has one series a pod.
  std::optional<int> pods_per_replica;
  bool optional = false;
  breaker::JumpSettings jump;
  std::variant<std::monostate, Query, double> fallback;
  /// Set for the signal that a pool works out from its pods. Its value is in units of capacity.
  std::optional<Saturation> saturation;

  /// The value that one replica is good for under the goal in force. A level that is not a sum over pods has
  /// none.
  std::optional<double> per_replica(double goal_in_force) const {
    if (kind == Kind::total) {
      return goal_in_force;
    }
    return pods_per_replica ? std::optional(goal_in_force * *pods_per_replica) : std::nullopt;
  }
  bool has_fallback() const { return fallback.index() != 0; }
  bool operator==(const Signal&) const = default;
};

struct Guard {
  std::string name;
  Query query;
  breaker::GuardBounds bounds;

  bool operator==(const Guard&) const = default;
};

}  // namespace trimtab::rules
