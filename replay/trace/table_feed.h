#pragma once

#include <functional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/result.h"
#include "replay/model/simulation.h"
#include "replay/trace/series.h"

namespace trimtab::replay {

/// The names of the columns that a rule can read, in lower case. One with the rule's name and a dot in front
/// is its alone, and a variant reads no other.
std::set<std::string> column_names(const rules::Rule& rule);

/// Null if the table has none for the rule.
const Column* find_column(const Table& table, const rules::Rule& rule, std::string_view name);

/// Answers rules' queries from the columns of a table.
class TableFeed {
 public:
  /// `counts` is what a column `current` or `ready` is. One that is `given` ends with its series.
  TableFeed(Table table, Origin counts) : table_(std::move(table)), counts_(counts) {}

  /// Adds the rule, without the guards and facts that have no column. Fails for a signal that has none.
  Result<void> add(rules::Rule rule);

  const rules::Rules& rules() const { return rules_; }
  /// The names of what `add` left out.
  const std::set<std::string>& left_out() const { return left_out_; }

  void play(WallTime time, const std::function<void(const Frame&)>& on_frame);

 private:
  enum class Role : std::uint8_t { value, count, age };

  struct Binding {
    Role role;
    /// Null if the table has none.
    const Column* column;
    rules::Answer answer{std::nullopt};
    Origin origin = Origin::assumed;
  };

  void trim_to_table(rules::Rule& rule);
  void bind(const rules::Rule& rule, rules::Query& query, const std::string& name, Role role);
  void update(Binding& binding, WallTime time) const;

  Table table_;
  Origin counts_;
  rules::Rules rules_;
  std::set<std::string> left_out_;
  std::unordered_map<const rules::Query*, Binding> bindings_;
};

}  // namespace trimtab::replay
