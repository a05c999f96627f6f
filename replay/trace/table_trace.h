#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "replay/trace/series.h"
#include "replay/trace/trace.h"

namespace trimtab::replay {

/// The names of the columns that a rule can read, in lower case. One with the name of a target or pool and a
/// dot in front is its alone, and a variant reads no other.
std::set<std::string> column_names(const rules::Rule& rule);

/// The names of the rule's signals that need a column and have none.
std::vector<std::string> signals_without_data(const Table& table, const rules::Rule& rule);

/// A trace from the columns of a table: a CSV file, or the series of a rule test.
class TableTrace : public Trace {
 public:
  /// The rules are named targets and pools, and lose the guards and facts that have no column. `counts` is
  /// what a column `current` or `ready` is. One that is `given` ends with its series.
  TableTrace(Table table, const rules::Rules& rules, Origin counts);

  /// The names of what the rules have lost.
  const std::set<std::string>& left_out() const { return left_out_; }

  const rules::Rules& rules() const override { return rules_; }
  bool is_history() const override { return false; }
  Result<void> play(const Period& period, const OnFrame& on_frame) override;

 private:
  class Row;

  /// Where one query's answers come from. A column is null if the table has none.
  struct Binding {
    bool is_count;
    /// It is a signal's `reporting`.
    bool counts_pods;
    const Column* column;
    const Column* age;
  };

  Table table_;
  Origin counts_;
  rules::Rules rules_;
  std::set<std::string> left_out_;
  /// By rule, then by slot.
  std::map<rules::RuleId, std::vector<Binding>> bindings_;
};

}  // namespace trimtab::replay
