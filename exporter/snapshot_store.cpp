#include "exporter/snapshot_store.h"

#include "render/words.h"

namespace trimtab::exporter {
namespace {

/// A working loop can leave three intervals between a decision's time and its successor: one until the
/// next cycle, one that a late cycle skips, and one for a query that times out.
Duration patience(Duration interval) {
  return (3 * interval) + std::chrono::seconds(5);
}

}  // namespace

void SnapshotStore::publish(std::shared_ptr<const rules::Snapshot> snapshot) {
  // Swapped, so that the old snapshot is freed after the lock is.
  const std::scoped_lock lock(mutex_);
  snapshot_.swap(snapshot);
}

void SnapshotStore::expect_cycle(Instant now, Duration interval) {
  stalls_at_ = now + patience(interval);
}

std::shared_ptr<const rules::Snapshot> SnapshotStore::snapshot() const {
  const std::scoped_lock lock(mutex_);
  return snapshot_;
}

Result<void> check_fresh(Instant time, Duration interval, Instant now) {
  if (now - time > patience(interval)) {
    return fail("the last one is {} old",
                format_duration(std::chrono::floor<std::chrono::seconds>(now - time)));
  }
  return {};
}

Result<Replicas> fresh_desired(const rules::Decision& decision, Instant now) {
  if (!decision.counts || decision.paused) {
    return fail("{}: {}", decision.target.path(), render::sentence(decision));
  }
  if (const auto fresh = check_fresh(decision.time.steady, decision.policy->interval, now); !fresh) {
    return fail("{}: no fresh decision; {}", decision.target.path(), fresh.error().message);
  }
  return decision.counts->desired;
}

}  // namespace trimtab::exporter
