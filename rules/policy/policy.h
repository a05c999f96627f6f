#pragma once

#include <memory>
#include <vector>

#include "rules/policy/record.h"
#include "rules/policy/rule.h"

namespace trimtab::rules {

/// All that the engine is configured with. Its jobs are its rules and then its records, numbered in a row. A
/// pool's variants follow it, in their order, and are decided with it.
struct Policy {
  Rules rules;
  std::vector<std::shared_ptr<const Record>> records;

  bool watches() const;
  bool writes() const;
  /// For each job. They point into the rules and records.
  std::vector<QuerySet> needs(Tense tense) const;
  /// For each job, those that have to be decided before it in a cycle.
  std::vector<std::vector<std::size_t>> prerequisites() const;
  /// The jobs, each after its prerequisites. Those that wait for each other are left out.
  std::vector<std::size_t> order() const;
  /// For each rule: those that name what its `at_least` is of, or else the fleets that could have it.
  std::vector<std::vector<std::size_t>> sources() const;
  /// The job that decides a rule: its pool's, if it is a variant.
  std::size_t decider_of(std::size_t job) const;
};

}  // namespace trimtab::rules
