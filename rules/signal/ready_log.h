#pragma once

#include <algorithm>
#include <vector>

#include "core/replicas.h"
#include "core/time.h"

namespace trimtab::rules {

struct ReadyRange {
  /// Without the surge pods of a rollout.
  Replicas fewest;
  Replicas most;
};

/// How many replicas have lately been ready. A value that a query gives now was measured on those.
class ReadyLog {
 public:
  /// Keeps what lies within `memory`, other than a dip of up to `blip`, which may be one bad sample.
  void record(Instant now, Replicas ready, Replicas current, Duration memory, Duration blip) {
    const Entry entry{now, {std::min(ready, current), ready}};
    if (entries_.size() > 1 && now - entries_.back().from <= blip &&
        entries_.back().ready.most < std::min(ready, entries_[entries_.size() - 2].ready.most)) {
      entries_.pop_back();
    }
    if (entries_.empty() || entries_.back().ready.fewest != entry.ready.fewest ||
        entries_.back().ready.most != ready) {
      entries_.push_back(entry);
    }
    entries_.erase(entries_.begin(), in_force_at(now - memory));
  }

  /// Something has to have been recorded.
  ReadyRange since(Instant time) const {
    ReadyRange range = entries_.back().ready;
    for (auto entry = in_force_at(time); entry != entries_.end(); ++entry) {
      range = {std::min(range.fewest, entry->ready.fewest), std::max(range.most, entry->ready.most)};
    }
    return range;
  }

 private:
  struct Entry {
    Instant from;
    ReadyRange ready;
  };

  std::vector<Entry>::const_iterator in_force_at(Instant time) const {
    const auto later = std::ranges::upper_bound(entries_, time, {}, &Entry::from);
    return later == entries_.begin() ? later : std::prev(later);
  }

  std::vector<Entry> entries_;
};

}  // namespace trimtab::rules
