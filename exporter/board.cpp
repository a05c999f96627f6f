#include "exporter/board.h"

#include "render/words.h"

namespace trimtab::exporter {
namespace {

/// A working loop can leave three intervals between a decision's time and its successor: one until the
/// next cycle, one that a late cycle skips, and one for a query that times out.
Duration patience(Duration interval) {
  return (3 * interval) + std::chrono::seconds(5);
}

}  // namespace

void Board::publish(std::shared_ptr<const rules::Snapshot> snapshot) {
  // Swapped, so that the old snapshot is freed after the lock is.
  const std::scoped_lock lock(mutex_);
  snapshot_.swap(snapshot);
}

void Board::expect_cycle(Instant now, Duration interval) {
  stalls_at_ = now + patience(interval);
}

std::shared_ptr<const rules::Snapshot> Board::snapshot() const {
  const std::scoped_lock lock(mutex_);
  return snapshot_;
}

Result<Replicas> fresh_desired(const rules::Decision& decision, Instant now) {
  if (!decision.counts) {
    return fail("{}: {}", decision.target.path(), render::sentence(decision));
  }
  if (const Duration age = now - decision.time.steady; age > patience(decision.rule->interval)) {
    return fail("{}: no fresh decision; the last one is {} old", decision.target.path(),
                format_duration(std::chrono::floor<std::chrono::seconds>(age)));
  }
  return decision.counts->desired;
}

}  // namespace trimtab::exporter
