#pragma once

#include <memory>
#include <vector>

#include "rules/record.h"
#include "rules/rule.h"

namespace trimtab::rules {

/// All that the engine is configured with. Its jobs are its rules and then its records, numbered in a row.
struct Policy {
  Rules rules;
  std::vector<std::shared_ptr<const Record>> records;

  bool watches() const;
  bool writes() const;
  /// For each job. They point into the rules and records.
  std::vector<Needs> needs(Tense tense) const;
};

}  // namespace trimtab::rules
