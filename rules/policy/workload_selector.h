#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/notation/selector.h"
#include "rules/policy/query.h"

namespace trimtab::rules {

struct Kind {
  /// Empty for the core API.
  std::string group;
  std::string name;

  auto operator<=>(const Kind&) const = default;
};

/// An object in a target's namespace.
struct Workload {
  Kind kind;
  std::string version;
  std::string name;

  std::string api_version() const { return kind.group.empty() ? version : kind.group + '/' + version; }
  std::string path() const { return kind.name + '/' + name; }
  bool operator==(const Workload&) const = default;
};

/// Which workloads a rule watches.
struct WorkloadSelector {
  enum class StateFrom : std::uint8_t { nowhere, label, annotation, temporal };

  Kind kind;
  /// For a fleet. No namespaces means all.
  std::string selector_text;
  Selector selector;
  std::vector<std::string> namespaces;
  StateFrom state_from = StateFrom::nowhere;
  /// Of the label or the annotation.
  std::string state_key;
  /// Their pods are watched too.
  bool with_pods = false;
  /// Trimtab's own gauge, which is all that is known of past counts.
  Query recorded;
  /// A selector keeps out those of other clusters that write to the same store.
  bool records_are_own = false;

  bool operator==(const WorkloadSelector&) const = default;
};

}  // namespace trimtab::rules
