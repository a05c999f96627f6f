#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "core/time.h"

namespace trimtab::replay {

/// What became of the requests to a model that has single ones.
struct Requests {
  static constexpr std::chrono::seconds longest_good_wait{2};

  double all = 0;
  /// Those that waited for longer than that before they began, or gave up.
  double slow = 0;
  double given_up = 0;

  void add(const Requests& other) { *this = {all + other.all, slow + other.slow, given_up + other.given_up}; }
};

inline double in_hours(Duration span) {
  return to_seconds(span) / 3600;
}

/// Cycles in a row that each leave some demand unserved.
struct Episode {
  WallTime start;
  Duration length{};
  /// In replica-hours.
  double unserved = 0;
  /// The largest share of one cycle's demand.
  double deepest = 0;
};

/// How one way of scaling did.
struct Score {
  double replica_hours = 0;
  /// Both in replica-hours.
  double demand = 0;
  double unserved = 0;
  std::int64_t changes = 0;
  /// Of a pool or a variant: each replica-hour at its variant's `cost`.
  double cost = 0;
  Requests requests;
  /// The time in which some demand was unserved.
  Duration short_for{};
  /// That with the most unserved, and the last. Each is empty if there has been none.
  Episode worst;
  Episode latest;

  /// None without any demand.
  std::optional<double> unserved_share() const {
    if (requests.all > 0) {
      return requests.given_up / requests.all;
    }
    return demand > 0 ? std::optional(unserved / demand) : std::nullopt;
  }

  std::optional<double> slow_share() const {
    return requests.all > 0 ? std::optional(requests.slow / requests.all) : std::nullopt;
  }

  /// For one cycle. Both are in replicas.
  void serve(double load, double capacity, WallTime time, Duration length);
  void add(const Score& other);
};

}  // namespace trimtab::replay
