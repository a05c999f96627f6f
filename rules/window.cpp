#include "rules/window.h"

#include <algorithm>

namespace trimtab::rules {

void Window::advance(Instant now, Duration length) {
  const Instant start = now - length;
  complete_since_ = std::max(complete_since_, start);
  entries_.erase(entries_.begin(), std::ranges::upper_bound(entries_, start, {}, &Entry::time));
}

void Window::record(Instant now, Replicas count) {
  while (!entries_.empty() && entries_.back().count <= count) {
    entries_.pop_back();
  }
  entries_.push_back({now, count});
}

void Window::lower_to(Replicas count) {
  for (Entry& entry : entries_) {
    entry.count = std::min(entry.count, count);
  }
}

std::optional<Replicas> Window::highest() const {
  return entries_.empty() ? std::nullopt : std::optional(entries_.front().count);
}

std::optional<Instant> Window::last_at_least(Replicas count) const {
  const auto lower =
      std::ranges::partition_point(entries_, [&](const Entry& entry) { return entry.count >= count; });
  return lower == entries_.begin() ? std::nullopt : std::optional(std::prev(lower)->time);
}

}  // namespace trimtab::rules
