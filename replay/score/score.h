#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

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

  void add(const Score& other) {
    replica_hours += other.replica_hours;
    demand += other.demand;
    unserved += other.unserved;
    changes += other.changes;
    cost += other.cost;
    requests.add(other.requests);
  }
};

}  // namespace trimtab::replay
