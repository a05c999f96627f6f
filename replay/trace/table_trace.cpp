#include "replay/trace/table_trace.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "core/text.h"
#include "rules/policy/rule_queries.h"

namespace trimtab::replay {
namespace {

namespace fact = rules::fact;

constexpr std::string_view age_suffix = ".age";

/// A target, a pool or a variant, as one that has columns.
struct ColumnOwner {
  std::string_view name;
  bool is_variant = false;

  std::string own(std::string_view column) const { return lower_case(fmt::format("{}.{}", name, column)); }

  const Column* find(const Table& table, std::string_view column) const {
    auto found = table.find(own(column));
    if (found == table.end() && !is_variant) {
      found = table.find(lower_case(column));
    }
    return found == table.end() ? nullptr : &found->second;
  }
};

std::string column_for(rules::QueryPurpose purpose) {
  return lower_case(purpose.name) + (purpose.use == rules::QueryUse::fallback ? ".fallback" : "");
}

/// Calls `visit` with each policy of a named target or a pool, and whose it is.
void for_each_policy(auto& rule, const auto& visit) {
  if (auto* named = std::get_if<rules::NamedTarget>(&rule)) {
    visit(named->policy, ColumnOwner{named->id.name});
  } else if (auto* pool = std::get_if<rules::Pool>(&rule)) {
    visit(pool->policy, ColumnOwner{pool->id.name});
    for (auto& variant : pool->variants) {
      visit(variant.policy, ColumnOwner{variant.target.name, true});
    }
  }
}

/// In a table, what Kubernetes would tell is a column like any other.
void replace_fields(rules::ScalingPolicy& /*pool*/) {}

void replace_fields(rules::TargetPolicy& policy) {
  if (policy.watch() != nullptr) {
    policy.current = rules::Query();
  }
  for (auto* source : {&policy.ready, &policy.rollout, &policy.state}) {
    if (*source && std::holds_alternative<rules::KubernetesField>(**source)) {
      *source = rules::Query();
    }
  }
}

/// Fits one policy to the columns that there are.
class Trimmer {
 public:
  Trimmer(const Table& table, ColumnOwner owner, std::set<std::string>& left_out)
      : table_(table), owner_(owner), left_out_(left_out) {}

  void trim(rules::TargetPolicy& policy) const {
    replace_fields(policy);
    trim_load(policy);
    if (policy.rollout && lacks(fact::rollout)) {
      policy.rollout.reset();
    }
    if (policy.state && lacks(fact::state)) {
      policy.state.reset();
      policy.bounds.by_state.clear();
    }
    for (const auto& [source, name] : {std::pair(&policy.ready, fact::ready),
                                       {&policy.rollout, fact::rollout},
                                       {&policy.state, fact::state}}) {
      if (*source) {
        fit(std::get<rules::Query>(**source), name);
      }
    }
    fit(std::get<rules::Query>(policy.current), fact::current);
    fit_or_drop(policy.min_from, fact::min_from);
    fit_or_drop(policy.max_from, fact::max_from);
    if (policy.budget) {
      fit_or_drop(policy.budget->budget.max_from, fact::budget_max_from);
    }
  }

  /// Of a pool.
  void trim(rules::ScalingPolicy& policy) const {
    trim_load(policy);
    for (rules::Signal& signal : policy.signals) {
      if (const Column* column = owner_.find(table_, signal.name); column != nullptr && !column->by_pod) {
        signal.pods_per_replica.reset();
      }
    }
  }

 private:
  bool lacks(std::string_view name) const {
    const bool lacking = owner_.find(table_, name) == nullptr;
    if (lacking) {
      left_out_.emplace(owner_.is_variant ? owner_.own(name) : std::string(name));
    }
    return lacking;
  }

  void fit_or_drop(Boxed<rules::Query>& query, std::string_view name) const {
    if (query && lacks(name)) {
      query.reset();
    } else if (query) {
      fit(*query, name);
    }
  }

  void trim_companion(rules::Signal& signal) const {
    if (auto* backlog = std::get_if<rules::Backlog>(&signal.kind)) {
      fit(backlog->completed.query, backlog->completed.name);
    } else if (auto* total = std::get_if<rules::Total>(&signal.kind); total != nullptr && total->reporting) {
      fit(total->reporting->query, total->reporting->name);
      if (lacks(total->reporting->name)) {
        total->reporting.reset();
      }
    }
  }

  void trim_load(rules::ScalingPolicy& policy) const {
    std::erase_if(policy.guards, [&](const rules::Guard& guard) { return lacks(guard.name); });
    for (rules::Guard& guard : policy.guards) {
      fit(guard.query, guard.name);
    }
    fit_or_drop(policy.activity, fact::activity);
    std::ranges::for_each(policy.signals, std::bind_front(&Trimmer::trim_signal, this));
  }

  void trim_signal(rules::Signal& signal) const {
    if (auto* fallback = std::get_if<rules::Query>(&signal.fallback);
        fallback != nullptr && lacks(signal.name + ".fallback")) {
      signal.fallback = {};
    } else if (fallback != nullptr) {
      fit(*fallback, signal.name + ".fallback");
    }
    trim_companion(signal);
    fit(signal.query, signal.name);
    // `valid` is about one pod's value, and not their sum.
    const Column* column = owner_.find(table_, signal.name);
    if (signal.pods_per_replica && signal.is_total() && column != nullptr && !column->by_pod) {
      signal.query.screen.highest = std::max(signal.query.screen.highest, breaker::Screen().highest);
    }
    // A column has the capacity that the load takes, where a model has the pods' series.
    if (column == nullptr || column->by_pod || !column->series.empty()) {
      signal.saturation.reset();
    }
  }

  void fit(rules::Query& query, std::string_view name) const {
    // A simulated workload tells by this label that the query's pods would be known.
    query.grouping = {
        .text_label = query.is_joined_by_pod() && name != fact::state ? "pod" : query.grouping.text_label};
    if ((name == fact::current || name == fact::ready) && owner_.find(table_, name) == nullptr) {
      query.screen = {};
    }
    const bool has_age =
        query.timestamp && owner_.find(table_, std::string(name) + std::string(age_suffix)) != nullptr;
    query.timestamp = has_age ? std::make_shared<const rules::Query>() : nullptr;
  }

  const Table& table_;
  ColumnOwner owner_;
  std::set<std::string>& left_out_;
};

/// With `as_age`, its numbers are seconds before `time`.
rules::Answer answer_from(const Column* column, WallTime time, bool as_age) {
  rules::Answer::Builder answer;
  for (const Series& series : column != nullptr ? std::span(column->series) : std::span<const Series>()) {
    const Cell cell = series.at(time);
    if (const auto* number = std::get_if<double>(&cell)) {
      answer.add("", "", as_age ? to_seconds(time.time_since_epoch()) - *number : *number);
    } else if (const auto* text = std::get_if<std::string>(&cell)) {
      answer.add_text("", "", {*text, 1});
    } else if (const auto* failure = std::get_if<FaultKind>(&cell)) {
      return rules::Answer(Fault{*failure, "the series says so"});
    }
  }
  return std::move(answer).build();
}

}  // namespace

std::set<std::string> column_names(const rules::Rule& rule) {
  std::set<std::string> names;
  for_each_policy(*rule.kind, [&](auto policy, ColumnOwner owner) {
    const auto add = [&](const std::string& name) {
      names.insert(owner.own(name));
      if (!owner.is_variant) {
        names.insert(name);
      }
    };
    replace_fields(policy);
    rules::for_each_query(policy, [&](const rules::Query& query, rules::QueryPurpose purpose) {
      add(column_for(purpose));
      if (query.timestamp) {
        add(column_for(purpose) + std::string(age_suffix));
      }
    });
  });
  return names;
}

std::vector<std::string> signals_without_data(const Table& table, const rules::Rule& rule) {
  std::vector<std::string> names;
  for (const rules::Signal& signal : rule.policy()->signals) {
    const ColumnOwner owner{rule.name()->name};
    if (!signal.optional && owner.find(table, signal.name) == nullptr) {
      names.push_back(signal.name);
    }
    if (const auto* backlog = std::get_if<rules::Backlog>(&signal.kind);
        backlog != nullptr && owner.find(table, backlog->completed.name) == nullptr) {
      names.push_back(backlog->completed.name);
    }
  }
  return names;
}

class TableTrace::Row : public Frame {
 public:
  explicit Row(const TableTrace& trace) : trace_(trace) {
    for (const auto& [rule, bindings] : trace.bindings_) {
      cells_[rule].resize(bindings.size());
    }
  }

  void move_to(WallTime time) {
    time_ = time;
    for (auto& [rule, cells] : cells_) {
      const std::vector<Binding>& bindings = trace_.bindings_.at(rule);
      for (std::size_t slot = 0; slot < cells.size(); ++slot) {
        read(bindings[slot], cells[slot]);
      }
    }
  }

  WallTime time() const override { return time_; }

  rules::Answers answers(const rules::RuleId& rule) const override {
    rules::Answers all;
    const std::vector<Answered>& cells = cells_.at(rule);
    for (std::size_t slot = 0; slot < cells.size(); ++slot) {
      all.set(slot, {&cells[slot].value, cells[slot].timestamp ? &*cells[slot].timestamp : nullptr});
    }
    return all;
  }

  Origin origin(const rules::RuleId& rule, const rules::Query& query) const override {
    return cells_.at(rule)[query.slot].origin;
  }

 private:
  struct Answered {
    rules::Answer value;
    std::optional<rules::Answer> timestamp;
    Origin origin = Origin::assumed;
  };

  void read(const Binding& binding, Answered& cell) const {
    const auto [is_count, counts_pods, column, age] = binding;
    if (age != nullptr) {
      cell.timestamp = answer_from(age, time_, true);
    }
    if (is_count &&
        (column == nullptr || (trace_.counts_ == Origin::given && time_ >= column->series.front().end()))) {
      cell.origin = Origin::assumed;
      cell.value = rules::Answer(1);
      return;
    }
    const Origin of_values = column != nullptr && column->by_pod ? Origin::given : Origin::assumed;
    cell.origin = is_count || counts_pods ? trace_.counts_ : of_values;
    cell.value = answer_from(column, time_, false);
  }

  const TableTrace& trace_;
  WallTime time_;
  std::map<rules::RuleId, std::vector<Answered>> cells_;
};

TableTrace::TableTrace(Table table, const rules::Rules& rules, Origin counts)
    : table_(std::move(table)), counts_(counts) {
  for (const rules::Rule& rule : rules) {
    rules::RuleKind kind = *rule.kind;
    for_each_policy(kind,
                    [&](auto& policy, ColumnOwner owner) { Trimmer(table_, owner, left_out_).trim(policy); });
    const rules::Rule& kept =
        rules_.emplace_back(rules::make_rule(std::move(kind), rule.origin, rule.position));
    std::vector<Binding>& bindings = bindings_[kept.id];
    for_each_policy(*kept.kind, [&](const auto& policy, ColumnOwner owner) {
      rules::for_each_query(policy, [&](const rules::Query& query, rules::QueryPurpose purpose) {
        const std::string name = column_for(purpose);
        bindings.resize(std::max(bindings.size(), query.slot + 1));
        bindings[query.slot] = {
            name == fact::current || name == fact::ready, name.ends_with(".reporting"),
            owner.find(table_, name),
            query.timestamp ? owner.find(table_, name + std::string(age_suffix)) : nullptr};
      });
    });
  }
}

Result<void> TableTrace::play(const Period& period, const OnFrame& on_frame) {
  Row row(*this);
  for (std::int64_t cycle = 0; cycle < period.cycles; ++cycle) {
    row.move_to(period.time_of(cycle));
    if (!on_frame(row)) {
      break;
    }
  }
  return {};
}

}  // namespace trimtab::replay
