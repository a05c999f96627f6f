#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "rules/policy/policy.h"
#include "rules/policy/record.h"

namespace trimtab::rules {

/// A `[[target]]` with a name.
struct NamedTarget {
  TargetId id;
  TargetPolicy policy;

  bool operator==(const NamedTarget&) const = default;
};

/// A `[[target]]` without one. Its targets are its workloads, or the series of `current`.
struct Fleet {
  /// Of targets whose series name none.
  std::string name_space;
  TargetPolicy policy;

  bool operator==(const Fleet&) const = default;
};

/// A target whose count is its share of a pool's demand.
struct Variant {
  TargetId target;
  TargetPolicy policy;
  double cost = 1;
  /// Of one replica.
  Capacity size{1};
  /// How long a replica takes to load, unless that is left to be measured.
  std::optional<Duration> startup;

  /// What its pods' names begin with.
  const std::string& workload_name() const { return policy.workload ? policy.workload->name : target.name; }
  bool operator==(const Variant&) const = default;
};

struct Pool {
  TargetId id;
  /// Its counts are parts of capacity.
  ScalingPolicy policy;
  std::vector<Variant> variants;
  Duration pending_timeout = std::chrono::minutes(10);
  /// No variant has a `capacity`, and `saturation` learns how they compare.
  bool learns_sizes = false;

  bool operator==(const Pool&) const = default;
};

using RuleKind = std::variant<NamedTarget, Fleet, Pool, Record>;

/// What a rule is known by for as long as it exists, however it is edited and wherever it stands.
struct RuleId {
  std::string key;

  /// That of its kind and name. A fleet has no name, so it is known by how it finds its targets.
  static RuleId of(const RuleKind& kind);
  static RuleId of_pool(const TargetId& pool) { return {"pool/" + pool.path()}; }
  auto operator<=>(const RuleId&) const = default;
};

struct RuleIdHash {
  std::size_t operator()(const RuleId& id) const { return std::hash<std::string>()(id.key); }
};

/// One `[[target]]`, `[[pool]]` or `[[record]]` of the configuration. Copies share what it says.
struct Rule {
  RuleId id;
  /// `file:line`, for messages.
  std::string origin;
  /// Of two fleets that list a target, that with the lower position has it.
  std::size_t position = 0;
  std::shared_ptr<const RuleKind> kind;

  /// Null if it is of another kind.
  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(kind.get());
  }
  /// A pointer to a part of `kind` that keeps the whole alive.
  template <typename Part>
  std::shared_ptr<const Part> share(const Part& part) const {
    return {kind, &part};
  }
  /// Null for a record.
  const ScalingPolicy* policy() const;
  /// Of a named target or a pool; otherwise null.
  const TargetId* name() const;
};

using Rules = std::vector<Rule>;

/// Gives it its id, and its queries their slots.
Rule make_rule(RuleKind kind, std::string origin = "", std::size_t position = 0);

/// What a reload has changed.
struct RuleEdits {
  std::vector<RuleId> removed;
  Rules upserted;
};

/// The policy of some of a rule's workloads: a named target's, a fleet's or one variant's.
struct RulePart {
  /// Null for a fleet.
  const TargetId* target;
  const TargetPolicy& policy;
};

struct PartId {
  RuleId rule;
  /// In `parts_of`.
  std::size_t index = 0;

  auto operator<=>(const PartId&) const = default;
};

/// A pool has one for each variant, in their order, and a record has none.
std::vector<RulePart> parts_of(const Rule& rule);

bool watches(const Rule& rule);
bool writes(const Rule& rule);

}  // namespace trimtab::rules
