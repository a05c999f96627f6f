#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "breaker/jump.h"
#include "rules/policy/query.h"

namespace trimtab::rules {

/// When the pods of an LLM server count as full.
struct Thresholds {
  double kv_limit = 0.8;
  double kv_spare = 0.1;
  double queue_limit = 5;
  double queue_spare = 3;

  double kv_goal() const { return kv_limit - kv_spare; }
  double queue_goal() const { return queue_limit - queue_spare; }
  bool operator==(const Thresholds&) const = default;
};

/// How the series of an LLM server's pods are read.
struct Saturation {
  /// The name of the policy's first guard, if it has that query.
  static constexpr std::string_view gateway_queue = "gateway_queue";

  /// If none is set, the defaults are for pods without token counters alone.
  std::optional<Thresholds> thresholds;
  /// Without one, a pod is known by its name.
  std::optional<std::string> variant_label;
  int pods_per_replica = 1;
  bool has_gateway_queue = false;
  /// For messages.
  std::string kv_series;

  bool operator==(const Saturation&) const = default;
};

/// A second query of a signal.
struct Companion {
  /// Of its reading, as `requests.reporting`.
  std::string name;
  Query query;

  bool operator==(const Companion&) const = default;
};

/// A load that replicas share. The signal's `goal` is what one carries.
struct Total {
  /// How many pods the sum covers.
  std::optional<Companion> reporting;

  bool operator==(const Total&) const = default;
};

/// A level such as latency. The signal's `goal` is the setpoint.
struct Level {
  /// By what factor the ready replicas may grow while it gets no better.
  std::optional<double> max_growth;

  bool operator==(const Level&) const = default;
};

/// The backlog of a queue.
struct Backlog {
  /// Items finished a second.
  Companion completed;
  Duration drain = std::chrono::minutes(2);
  /// Items a second that one replica finishes. Without it, that is learned.
  std::optional<double> throughput;

  bool operator==(const Backlog&) const = default;
};

struct Signal {
  std::string name;
  Query query;
  std::variant<Total, Level, Backlog> kind;
  double goal = 1;
  /// Set if it has one series a pod.
  std::optional<int> pods_per_replica;
  bool optional = false;
  breaker::JumpSettings jump;
  std::variant<std::monostate, Query, double> fallback;
  /// Set for the signal that a pool works out from its pods. Its value is in units of capacity.
  std::optional<Saturation> saturation;
  /// Without it, the signal is no measure of the load, whatever its kind.
  bool demand = true;

  bool is_total() const { return std::holds_alternative<Total>(kind); }
  bool is_level() const { return std::holds_alternative<Level>(kind); }
  /// How its series make the value of the whole workload. None if it is to have just one.
  std::optional<breaker::Reduce> reduce_of_pods() const {
    return pods_per_replica ? std::optional(is_level() ? breaker::Reduce::avg : breaker::Reduce::sum)
                            : query.screen.reduce;
  }
  /// It tells a load that is the same whatever the count.
  bool is_demand() const { return demand && (!is_level() || query.resource); }
  /// Null if it has none.
  const Companion* companion() const {
    if (const auto* total = std::get_if<Total>(&kind)) {
      return total->reporting ? &*total->reporting : nullptr;
    }
    const auto* backlog = std::get_if<Backlog>(&kind);
    return backlog != nullptr ? &backlog->completed : nullptr;
  }
  /// The value that one replica is good for under the goal in force. A backlog has none, and neither has a
  /// level that is not a sum over pods.
  std::optional<double> per_replica(double goal_in_force) const {
    if (is_total()) {
      return goal_in_force;
    }
    return pods_per_replica ? std::optional(goal_in_force * *pods_per_replica) : std::nullopt;
  }
  bool has_fallback() const { return fallback.index() != 0; }
  bool operator==(const Signal&) const = default;
};

struct Guard {
  enum class Blocks : std::uint8_t { scale_down, scale_up, both };

  std::string name;
  Query query;
  breaker::GuardBounds bounds;
  /// What it stops while it is beyond a bound. Stopping a scale-down is a fault.
  Blocks blocks = Blocks::scale_down;

  bool operator==(const Guard&) const = default;
};

}  // namespace trimtab::rules
