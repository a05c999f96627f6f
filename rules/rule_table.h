#pragma once

#include <cstdint>
#include <set>
#include <unordered_map>

#include "rules/fleet/ownership.h"

namespace trimtab::rules {

/// The rules by id and in order, with the targets that they name. Editing one costs no more for there being
/// others.
class RuleTable {
  struct ByPosition {
    bool operator()(const ActiveRule* left, const ActiveRule* right) const {
      return std::tie(left->rule.position, left->rule.id) < std::tie(right->rule.position, right->rule.id);
    }
  };

 public:
  using Ordered = std::set<ActiveRule*, ByPosition>;

  RuleTable(TargetTable& targets, Ownership& ownership) : targets_(targets), ownership_(ownership) {}

  /// Adds the rule, or replaces the one with its id.
  void upsert(Rule rule, Report& report);
  /// Takes the origin and position of a rule that says the same as the one with its id.
  void relocate(const Rule& rule);
  void remove(const RuleId& id, Report& report);

  /// Null if there is none.
  ActiveRule* find(const RuleId& id);
  const ActiveRule* find(const RuleId& id) const;
  ActiveRule& at(const RuleId& id) { return by_id_.at(id); }
  const ActiveRule& at(const RuleId& id) const { return by_id_.at(id); }
  const Ordered& ordered() const { return ordered_; }
  /// It differs after any change.
  std::uint64_t revision() const { return revision_; }
  void cancel_write(TargetHandle target, Report& report);

 private:
  void cancel_writes(const ActiveRule& rule, Report& report);

  TargetTable& targets_;
  Ownership& ownership_;
  std::unordered_map<RuleId, ActiveRule, RuleIdHash> by_id_;
  Ordered ordered_;
  std::uint64_t revision_ = 0;
};

}  // namespace trimtab::rules
