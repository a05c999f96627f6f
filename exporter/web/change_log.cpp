#include "exporter/web/change_log.h"

#include <algorithm>

namespace trimtab::exporter {

void ChangeLog::add(const std::vector<rules::Change>& changes) {
  for (const rules::Change& change : changes) {
    render::Mark mark = render::Mark::of(*change.after);
    mark.sentence.shrink_to_fit();
    const std::scoped_lock lock(mutex_);
    if (entries_.size() == most_kept) {
      entries_.pop_front();
    }
    entries_.push_back({change.after->target, change.after->is_pool(), std::move(mark)});
  }
}

std::vector<render::Mark> ChangeLog::of(const TargetId& id, bool is_pool) const {
  std::vector<render::Mark> marks;
  const std::scoped_lock lock(mutex_);
  for (auto entry = entries_.rbegin(); entry != entries_.rend() && marks.size() < most_shown; ++entry) {
    if (entry->id == id && entry->is_pool == is_pool) {
      marks.push_back(entry->mark);
    }
  }
  std::ranges::reverse(marks);
  return marks;
}

}  // namespace trimtab::exporter
