#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/names.h"
#include "core/result.h"
#include "rules/policy/rule.h"

namespace trimtab::replay {

/// The name of the series with the load that a reacting workload is given.
inline constexpr std::string_view offered_load = "offered";

/// What a signal of a reacting workload is of.
BOOST_DEFINE_FIXED_ENUM_CLASS(Measure, std::uint8_t, requests, cpu, utilization, latency, backlog)

/// How a simulated workload answers to its count. Times are from its first cycle.
struct Reaction {
  struct Rollout {
    Duration at{};
    /// As a share of the replicas.
    double surge = 0.25;
    /// How long a new pod is ready before an old one goes.
    Duration min_ready = std::chrono::minutes(1);
  };
  /// Latency that no replica helps with.
  struct Slowdown {
    Duration at{};
    Duration until = Duration::max();
    double latency = 0;
  };

  /// By the signal's name. The others keep their recorded values.
  std::map<std::string, Measure, std::less<>> signals;
  /// A query for the load, in a replay from Prometheus.
  std::string offered;
  /// The load that one replica can serve, at which it uses one core.
  double capacity = 1;
  /// Without load.
  double latency = 0.1;
  /// The cores that a pod uses until it is ready.
  double startup_cpu = 0;
  /// By default that of the source, or else of the cycles.
  std::optional<Duration> scrape_interval;
  /// Without them, a deleted pod's last sample stands for Prometheus's lookback.
  bool stale_markers = true;
  std::optional<Rollout> rollout;
  std::optional<Slowdown> slowdown;
  /// One pod's counters read 0 in the first scrape from then.
  std::optional<Duration> counter_glitch;

  bool is_queue() const;
};

/// Gives each rule a last guard without bounds, through which any trace brings the offered load. Fails if the
/// model does not fit the rules.
Result<rules::Rules> with_offered_load(const rules::Rules& all, const Reaction& reaction);

/// The columns of a table for which the model stands in.
std::set<std::string> simulated_columns(const rules::Rules& all, const Reaction& reaction);

}  // namespace trimtab::replay
