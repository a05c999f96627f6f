#pragma once

#include <vector>

#include "rules/policy/rule.h"

namespace trimtab::rules {

/// Which of a list of rules have to be decided before which, because of `at_least`. A rule is known here by
/// its index in that list.
///
/// What no rule names may be in any fleet. One further node, `all_fleets`, stands for the fleets that have no
/// `at_least` themselves, so that the graph grows in proportion to the list.
class Dependencies {
 public:
  explicit Dependencies(const Rules& rules = {});

  /// The rules, and `all_fleets`.
  std::size_t nodes() const { return prerequisites_.size(); }
  std::size_t all_fleets() const { return nodes() - 1; }
  /// A pool is there twice if both it and a variant of it have the name.
  const std::vector<std::size_t>& prerequisites(std::size_t node) const { return prerequisites_[node]; }
  const std::vector<std::size_t>& dependants(std::size_t node) const { return dependants_[node]; }
  /// For each node, whether it does not wait, directly or not, for rules that wait for each other.
  std::vector<bool> decidable() const;

 private:
  void add(std::size_t prerequisite, std::size_t dependant);

  std::vector<std::vector<std::size_t>> prerequisites_;
  std::vector<std::vector<std::size_t>> dependants_;
};

}  // namespace trimtab::rules
