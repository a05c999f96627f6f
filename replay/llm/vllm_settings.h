#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "core/enum.h"
#include "core/notation/duration.h"

namespace trimtab::replay {

/// The constants of a simulated vLLM replica. They are estimates, and no measurement of a GPU.
struct VllmReplicaSettings {
  double cache_tokens = 150'000;
  double prefill_tokens_per_second = 12'000;
  /// A decode step of the whole batch takes the first, and the second for each token in the cache.
  double step_seconds = 0.014;
  double step_seconds_per_token = 1e-7;
  /// A request that has not begun by then gives up.
  Duration patience = std::chrono::minutes(1);
};

/// The means of lognormal distributions.
struct RequestLengths {
  double prompt = 1155;
  double answer = 211;
};

/// What a signal of a simulated pool is of: tokens a second, or waiting requests.
BOOST_DEFINE_FIXED_ENUM_CLASS(VllmMeasure, std::uint8_t, tokens, waiting)

/// A pool of vLLM replicas that is offered so many requests a second.
struct VllmReaction {
  struct Change {
    Duration at{};
    RequestLengths lengths;
  };

  /// A query for the load, in a replay from Prometheus.
  std::string offered;
  /// By default that of the source, or else of the cycles.
  std::optional<Duration> scrape_interval;
  /// By the signal's name. `saturation` needs no entry.
  std::map<std::string, VllmMeasure, std::less<>> signals;
  VllmReplicaSettings replica;
  /// By the variant's name: how many times as fast as that its replicas are.
  std::map<std::string, double, std::less<>> speeds;
  RequestLengths lengths;
  std::optional<Change> change;
  unsigned seed = 1;
};

}  // namespace trimtab::replay
