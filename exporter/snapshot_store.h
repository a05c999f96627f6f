#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

#include "exporter/metrics/scrape.h"
#include "exporter/web/change_log.h"
#include "render/notices.h"
#include "render/page/target_index.h"
#include "rules/snapshot.h"

namespace trimtab::exporter {

/// Where the loop leaves its results for readers on other threads. Neither side waits for the other's work.
class SnapshotStore {
 public:
  void publish(std::shared_ptr<rules::Snapshot> snapshot);
  /// Publishes the last snapshot again, with these in the places of the older decisions.
  void renew(std::span<const rules::Snapshot::Entry> decisions);
  /// The loop counts as stalled if this is not called again within a few intervals.
  void expect_cycle(Instant now, Duration interval);
  void mark_ready() { ready_ = true; }
  /// For the scrapes that accept it.
  void set_compression(net::Compression compression) { compression_ = compression; }
  void remember(const std::vector<rules::Change>& changes) { changes_.add(changes); }
  void edit_daemon_state(const std::function<void(render::DaemonState&)>& edit);

  std::shared_ptr<const rules::Snapshot> snapshot() const;
  render::DaemonState daemon_state(Instant now) const;
  /// Made once for all the pages that are open. It is of use for as long as the snapshot is held.
  std::shared_ptr<const render::TargetIndex> index_of(
      const std::shared_ptr<const rules::Snapshot>& snapshot) const;
  /// Goes on with the series, after the body of `start`.
  net::Response scrape(net::Response start) const { return scrapes_.begin(std::move(start), snapshot()); }
  net::Compression compression() const { return compression_; }
  const ChangeLog& changes() const { return changes_; }
  /// The first cycle has ended.
  bool ready() const { return ready_; }
  bool stalled(Instant now) const { return now > stalls_at_.load(); }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<rules::Snapshot> snapshot_ = std::make_shared<rules::Snapshot>();
  render::DaemonState daemon_state_;
  mutable Scrapes scrapes_;
  /// For readers alone, so that the loop never waits for an index.
  mutable std::mutex index_mutex_;
  mutable std::weak_ptr<const rules::Snapshot> indexed_;
  mutable std::shared_ptr<const render::TargetIndex> index_;
  ChangeLog changes_;
  std::atomic<bool> ready_ = false;
  std::atomic<net::Compression> compression_ = net::Compression::none;
  std::atomic<Instant> stalls_at_ = Instant::max();
};

}  // namespace trimtab::exporter
