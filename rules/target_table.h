#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "rules/snapshot.h"
#include "rules/target/state.h"

namespace trimtab::rules {

struct ActiveRule;

/// A small number that stands for a target for as long as that exists. Afterwards another may get it.
enum class TargetHandle : std::uint32_t {};

/// For how long the answers that could have listed a target have not.
class Absence {
 public:
  /// Gives the length so far.
  Duration note_missing(Instant now) {
    length_ += now - last_missed_.value_or(now);
    last_missed_ = now;
    return length_;
  }
  /// A failed query or a lost watch says nothing about which workloads exist, so its time does not count.
  void note_unknown() { last_missed_.reset(); }
  bool missing() const { return last_missed_.has_value(); }
  Duration length() const { return length_; }

 private:
  std::optional<Instant> last_missed_;
  Duration length_{};
};

struct Target {
  /// Null while no rule claims it.
  ActiveRule* owner = nullptr;
  Absence absence;
  /// A fleet that comes after its owner lists it too.
  bool wanted_elsewhere = false;
  /// Null before its first cycle.
  Snapshot::Entry published;
  TargetState state;
};

/// No fleet takes on a target beyond this many in all.
inline constexpr std::size_t most_targets = 250'000;

/// Every target, by name and by handle. A cycle goes by handle, and so compares no names.
class TargetTable {
 public:
  /// That of the target, which is added if it is new.
  TargetHandle add(TargetId id);
  void remove(TargetHandle handle);
  std::optional<TargetHandle> find(const TargetId& id) const;

  bool exists(TargetHandle handle) const { return by_handle_[static_cast<std::size_t>(handle)] != nullptr; }
  const TargetId& id(TargetHandle handle) const {
    return by_handle_[static_cast<std::size_t>(handle)]->first;
  }
  Target& operator[](TargetHandle handle) {
    return by_handle_[static_cast<std::size_t>(handle)]->second.target;
  }
  const Target& operator[](TargetHandle handle) const {
    return by_handle_[static_cast<std::size_t>(handle)]->second.target;
  }
  std::size_t size() const { return by_name_.size(); }
  /// How many more a fleet may add.
  std::size_t room() const { return most_targets - std::min(most_targets, size()); }

  /// In the order of their names.
  void for_each(const auto& visit) const {
    for (const auto& [id, entry] : by_name_) {
      visit(entry.handle, entry.target);
    }
  }

 private:
  struct Entry {
    TargetHandle handle{};
    Target target;
  };

  std::map<TargetId, Entry> by_name_;
  std::vector<std::pair<const TargetId, Entry>*> by_handle_;
  std::vector<TargetHandle> free_;
};

}  // namespace trimtab::rules
