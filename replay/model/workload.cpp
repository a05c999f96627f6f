#include "replay/model/workload.h"

#include <algorithm>

namespace trimtab::replay {

void Workload::scale(Replicas count, Instant now) {
  if (count > count_) {
    starting_.push_back({now + startup_, count - count_});
  }
  for (Replicas surplus = count_ - count; surplus > 0 && !starting_.empty();) {
    const Replicas removed = std::min(surplus, starting_.back().count);
    surplus -= removed;
    starting_.back().count -= removed;
    if (starting_.back().count == 0) {
      starting_.pop_back();
    }
  }
  count_ = count;
  ready_ = std::min(ready_, count);
  advance(now);
}

void Workload::advance(Instant now) {
  for (; !starting_.empty() && starting_.front().ready_at <= now; starting_.pop_front()) {
    ready_ += starting_.front().count;
  }
}

}  // namespace trimtab::replay
