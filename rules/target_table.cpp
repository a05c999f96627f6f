#include "rules/target_table.h"

namespace trimtab::rules {

TargetHandle TargetTable::add(TargetId id) {
  const auto [entry, is_new] = by_name_.try_emplace(std::move(id));
  if (is_new) {
    if (free_.empty()) {
      free_.push_back(static_cast<TargetHandle>(by_handle_.size()));
      by_handle_.emplace_back();
    }
    entry->second.handle = free_.back();
    free_.pop_back();
    by_handle_[static_cast<std::size_t>(entry->second.handle)] = &*entry;
  }
  return entry->second.handle;
}

void TargetTable::remove(TargetHandle handle) {
  by_name_.erase(by_name_.find(id(handle)));
  by_handle_[static_cast<std::size_t>(handle)] = nullptr;
  free_.push_back(handle);
}

std::optional<TargetHandle> TargetTable::find(const TargetId& id) const {
  const auto found = by_name_.find(id);
  return found == by_name_.end() ? std::nullopt : std::optional(found->second.handle);
}

}  // namespace trimtab::rules
