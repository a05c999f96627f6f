#pragma once

#include <cstddef>
#include <deque>
#include <mutex>
#include <vector>

#include "render/chart.h"
#include "rules/report.h"

namespace trimtab::exporter {

/// The latest changes of all targets, in bounded memory. Safe on any thread.
class ChangeLog {
 public:
  static constexpr std::size_t most_kept = 20'000;
  static constexpr std::size_t most_shown = 500;

  void add(const std::vector<rules::Change>& changes);

  /// Oldest first.
  std::vector<render::Mark> of(const TargetId& id, bool is_pool = false) const;

 private:
  struct Entry {
    TargetId id;
    bool is_pool;
    render::Mark mark;
  };

  mutable std::mutex mutex_;
  std::deque<Entry> entries_;
};

}  // namespace trimtab::exporter
