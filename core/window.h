#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/memory/small_vector.h"
#include "core/time.h"

namespace trimtab {

/// The most extreme value recorded in the recent past.
template <typename Value, typename Beyond>
class Window {
 public:
  void forget_up_to(Instant time) {
    entries_.erase(entries_.begin(), std::ranges::upper_bound(entries_, time, {}, &Entry::time));
    // Otherwise each window would keep for good what its longest ramp has taken. Only a new small vector
    // holds its elements in itself again.
    if (entries_.capacity() > usual_size && entries_.size() < usual_size) {
      const Entries few(entries_.begin(), entries_.end());
      std::destroy_at(&entries_);
      std::construct_at(&entries_, few);
    }
  }

  void record(Instant now, Value value) {
    while (!entries_.empty() && !Beyond()(entries_.back().value, value)) {
      entries_.pop_back();
    }
    entries_.push_back({now, value});
  }

  /// Takes in what the other has recorded, at whatever times.
  void merge(const Window& other) {
    std::vector<Entry> all;
    std::ranges::merge(other.entries_, entries_, std::back_inserter(all), {}, &Entry::time, &Entry::time);
    entries_.clear();
    for (const Entry& entry : all) {
      record(entry.time, entry.value);
    }
  }

  /// Replaces what lies beyond `limit` with it.
  void limit_to(Value limit) {
    for (Entry& entry : entries_) {
      entry.value = Beyond()(entry.value, limit) ? limit : entry.value;
    }
  }

  std::optional<Value> extreme() const {
    return entries_.empty() ? std::nullopt : std::optional(entries_.front().value);
  }

  /// When `value`, or one beyond it, was last recorded.
  std::optional<Instant> last_reaching(Value value) const {
    const auto end = std::ranges::partition_point(
        entries_, [&](const Entry& entry) { return !Beyond()(value, entry.value); });
    return end == entries_.begin() ? std::nullopt : std::optional(std::prev(end)->time);
  }

 private:
  struct Entry {
    Instant time;
    Value value;
  };

  /// Counts repeat, and so leave fewer entries than measurements do.
  static constexpr std::size_t usual_size = std::is_integral_v<Value> ? 2 : 4;
  using Entries = SmallVector<Entry, usual_size>;

  /// Oldest and most extreme first: an entry that a later one passes can never be the extreme again.
  Entries entries_;
};

template <typename Value>
using HighWindow = Window<Value, std::greater<>>;
template <typename Value>
using LowWindow = Window<Value, std::less<>>;

}  // namespace trimtab
