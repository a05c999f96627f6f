#include "exporter/snapshot_store.h"

#include "exporter/freshness.h"

namespace trimtab::exporter {

void SnapshotStore::publish(std::shared_ptr<const rules::Snapshot> snapshot) {
  // Swapped, so that the old snapshot is freed after the lock is.
  const std::scoped_lock lock(mutex_);
  snapshot_.swap(snapshot);
}

void SnapshotStore::expect_cycle(Instant now, Duration interval) {
  stalls_at_ = now + longest_gap(interval);
}

std::shared_ptr<const rules::Snapshot> SnapshotStore::snapshot() const {
  const std::scoped_lock lock(mutex_);
  return snapshot_;
}

}  // namespace trimtab::exporter
