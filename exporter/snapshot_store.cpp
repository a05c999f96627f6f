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

void SnapshotStore::edit_daemon_state(const std::function<void(render::DaemonState&)>& edit) {
  const std::scoped_lock lock(mutex_);
  edit(daemon_state_);
}

render::DaemonState SnapshotStore::daemon_state(Instant now) const {
  const std::scoped_lock lock(mutex_);
  render::DaemonState state = daemon_state_;
  state.is_ready = ready();
  state.has_stalled = stalled(now);
  return state;
}

std::shared_ptr<const render::TargetIndex> SnapshotStore::index_of(
    const std::shared_ptr<const rules::Snapshot>& snapshot) const {
  const std::scoped_lock lock(index_mutex_);
  if (indexed_.lock() != snapshot) {
    indexed_ = snapshot;
    index_ = std::make_shared<const render::TargetIndex>(*snapshot);
  }
  return index_;
}

}  // namespace trimtab::exporter
