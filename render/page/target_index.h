#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/snapshot.h"

namespace trimtab::render {

/// A target can be in several of these at once.
BOOST_DEFINE_FIXED_ENUM_CLASS(ListedState, std::uint8_t, unhealthy, bad_data, scaling, at_maximum,
                              cut_by_budget, pinned, paused, frozen, shadow)

class ListedStates {
 public:
  static ListedStates of(const rules::Decision& decision);

  bool has(ListedState state) const { return bits_[static_cast<std::size_t>(state)]; }

 private:
  void set(ListedState state, bool value) { bits_[static_cast<std::size_t>(state)] = value; }

  std::bitset<enum_count<ListedState>> bits_;
};

/// A target has to meet each part that is set.
struct TargetFilter {
  /// Words, each of which has to be in its name, labels, breaker state, reason or faults.
  std::string search;
  std::string name_space;
  std::optional<ListedState> state;
};

/// A snapshot's pools and targets, the least healthy first. It points into the snapshot.
class TargetIndex {
 public:
  struct Entry {
    const rules::Decision* decision;
    ListedStates states;
  };

  explicit TargetIndex(const rules::Snapshot& snapshot);

  std::vector<Entry> select(const TargetFilter& filter) const;
  /// Sorted.
  const std::vector<std::string_view>& namespaces() const { return namespaces_; }

 private:
  std::vector<Entry> entries_;
  std::vector<std::string_view> namespaces_;
};

}  // namespace trimtab::render
