#include "replay/score/score.h"

#include <algorithm>

namespace trimtab::replay {
namespace {

/// 2.1 / 0.3 is not quite 7, which leaves nothing unserved.
constexpr double least_shortfall = 1e-9;

}  // namespace

void Score::serve(double load, double capacity, WallTime time, Duration length) {
  demand += load * in_hours(length);
  if (load <= capacity + least_shortfall) {
    return;
  }
  if (latest.start + latest.length != time) {
    latest = {time};
  }
  const double missed = (load - capacity) * in_hours(length);
  latest = {latest.start, latest.length + length, latest.unserved + missed,
            std::max(latest.deepest, 1 - (capacity / load))};
  unserved += missed;
  short_for += length;
  worst = latest.unserved > worst.unserved ? latest : worst;
}

void Score::add(const Score& other) {
  replica_hours += other.replica_hours;
  demand += other.demand;
  unserved += other.unserved;
  changes += other.changes;
  cost += other.cost;
  requests.add(other.requests);
  short_for += other.short_for;
  worst = other.worst.unserved > worst.unserved ? other.worst : worst;
}

}  // namespace trimtab::replay
