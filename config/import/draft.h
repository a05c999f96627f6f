#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/labels.h"
#include "core/target_id.h"

namespace trimtab::config {

/// A part of a configuration that is yet to be written, under its TOML keys and with the comments that go
/// above it.
struct Draft {
  struct Table {};
  struct List {};
  using Content = std::variant<Table, List, bool, double, std::string, std::vector<std::string>>;

  /// Empty for an entry of a list.
  std::string key;
  Content content;
  std::list<Draft> parts;
  std::vector<std::string> notes;

  /// Gives the part with that key, which it adds or replaces.
  Draft& set(std::string_view name, Content value);
  /// Each gives the one that is there, or a new one.
  Draft& table(std::string_view name);
  Draft& list(std::string_view name);
  /// Null if there is none.
  const Draft* find(std::string_view name) const;

  Draft& note(std::string text);
  /// Its own, and then those of its parts.
  std::vector<std::string> all_notes() const;
};

/// One ScaledObject or HPA, as far as it has an equivalent.
struct DraftTarget {
  TargetId id;
  /// Of its workload. The version may be empty.
  std::string api_version;
  std::string kind;
  std::string workload;
  Labels labels;
  Labels annotations;
  Draft spec;
};

}  // namespace trimtab::config
