#include "exporter/snapshot_store.h"

#include "exporter/freshness.h"

namespace trimtab::exporter {

void SnapshotStore::publish(std::shared_ptr<rules::Snapshot> snapshot) {
  // Swapped, so that the old snapshot is freed after the lock is.
  const std::scoped_lock lock(mutex_);
  snapshot_.swap(snapshot);
}

// It is always another object, since what readers have made of a snapshot is cached by its address.
void SnapshotStore::renew(std::span<const rules::Snapshot::Entry> decisions) {
  std::unique_lock lock(mutex_);
  if (snapshot_.use_count() == 1) {
    // No reader has it, and none can get it. The fence is for one that has only just let go.
    std::atomic_thread_fence(std::memory_order_acquire);
    snapshot_ = std::make_shared<rules::Snapshot>(std::move(*snapshot_));
    snapshot_->renew(decisions);
    return;
  }
  lock.unlock();
  auto copy = std::make_shared<rules::Snapshot>(*snapshot());
  copy->renew(decisions);
  publish(std::move(copy));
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
