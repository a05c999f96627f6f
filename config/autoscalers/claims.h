#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "rules/policy/rule.h"

namespace trimtab::config {

/// Why an Autoscaler's spec is not in force.
struct Refusal {
  /// Of its condition `Ready`.
  std::string_view reason;
  std::string message;

  bool operator==(const Refusal&) const = default;
};

/// As `rules::Engine::is_listed_by`.
using FleetLookup = std::function<std::optional<bool>(const rules::RuleId& fleet, const TargetId& target)>;

/// The names and workloads that the administrator's file has, which no Autoscaler can.
class FileClaims {
 public:
  FileClaims() = default;
  explicit FileClaims(const rules::Rules& all);

  bool has_fleets() const { return !fleets_.empty(); }
  /// One that `is_in_force` stays so while it is not known what a fleet lists.
  std::optional<Refusal> contest(const rules::NamedTarget& wanted, bool is_in_force,
                                 const FleetLookup& is_listed_by) const;
  /// What that target's `at_least` is of, if it has one.
  std::optional<TargetId> followed_by(const TargetId& target) const;

 private:
  std::map<TargetId, const rules::Rule*> names_;
  std::map<std::pair<rules::Kind, TargetId>, const rules::Rule*> workloads_;
  std::vector<const rules::Rule*> fleets_;
};

/// Those of the Autoscalers of one namespace, which are taken in from the oldest.
class TeamClaims {
 public:
  /// It keeps a pointer to one that it takes in.
  std::optional<Refusal> take_in(const rules::NamedTarget& wanted, const FileClaims& file);

 private:
  bool follows_itself(const rules::NamedTarget& wanted, const FileClaims& file) const;

  std::map<std::string_view, const rules::NamedTarget*> names_;
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, const rules::NamedTarget*>
      workloads_;
};

}  // namespace trimtab::config
