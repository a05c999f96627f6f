#pragma once

#include <cstdint>
#include <optional>

namespace trimtab::replay {

/// How one way of scaling did.
struct Score {
  double replica_hours = 0;
  /// Both in replica-hours.
  double demand = 0;
  double unserved = 0;
  std::int64_t changes = 0;
  /// Of a pool or a variant: each replica-hour at its variant's `cost`.
  double cost = 0;

  /// None without any demand.
  std::optional<double> unserved_share() const {
    return demand > 0 ? std::optional(unserved / demand) : std::nullopt;
  }

  void add(const Score& other) {
    replica_hours += other.replica_hours;
    demand += other.demand;
    unserved += other.unserved;
    changes += other.changes;
    cost += other.cost;
  }
};

}  // namespace trimtab::replay
