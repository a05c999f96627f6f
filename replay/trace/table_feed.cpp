#include "replay/trace/table_feed.h"

#include <algorithm>

#include "core/text.h"

namespace trimtab::replay {
namespace {

namespace fact = rules::fact;

constexpr std::string_view age_suffix = ".age";

std::string own_name(const rules::Rule& rule, std::string_view name) {
  return lower_case(fmt::format("{}.{}", rule.id().name, name));
}

/// Calls `visit` with each query and the name of its column.
void for_each_query(auto& rule, const auto& visit) {
  // A pool's counts are its variants'.
  if (!rule.pool) {
    visit(rule.current, std::string(fact::current));
  }
  for (const auto& [query, name] : {std::pair(&rule.ready, fact::ready),
                                    {&rule.rollout, fact::rollout},
                                    {&rule.activity, fact::activity},
                                    {&rule.state, fact::state}}) {
    if (*query && !(rule.pool && name == fact::ready)) {
      visit(**query, std::string(name));
    }
  }
  for (auto& signal : rule.signals) {
    visit(signal.query, lower_case(signal.name));
    if (auto* fallback = std::get_if<rules::Query>(&signal.fallback)) {
      visit(*fallback, lower_case(signal.name) + ".fallback");
    }
  }
  for (auto& guard : rule.guards) {
    visit(guard.query, lower_case(guard.name));
  }
}

}  // namespace

std::set<std::string> column_names(const rules::Rule& rule) {
  std::set<std::string> names;
  const auto add = [&](const std::string& name) {
    names.insert(own_name(rule, name));
    if (!rule.member_of) {
      names.insert(name);
    }
  };
  for_each_query(rule, [&](const rules::Query& query, const std::string& name) {
    add(name);
    if (query.timestamp) {
      add(name + std::string(age_suffix));
    }
  });
  return names;
}

const Column* find_column(const Table& table, const rules::Rule& rule, std::string_view name) {
  auto found = table.find(own_name(rule, name));
  if (found == table.end() && !rule.member_of) {
    found = table.find(lower_case(name));
  }
  return found == table.end() ? nullptr : &found->second;
}

void TableFeed::trim_to_table(rules::Rule& rule) {
  const auto lacks = [&](std::string_view name) {
    if (find_column(table_, rule, name) == nullptr) {
      left_out_.emplace(rule.member_of ? own_name(rule, name) : std::string(name));
    }
    return find_column(table_, rule, name) == nullptr;
  };
  std::erase_if(rule.guards, [&](const rules::Guard& guard) { return lacks(guard.name); });
  for (const auto& [query, name] : {std::pair(&rule.rollout, fact::rollout),
                                    {&rule.activity, fact::activity},
                                    {&rule.state, fact::state}}) {
    if (*query && lacks(name)) {
      query->reset();
    }
  }
  if (!rule.state) {
    rule.limits.by_state.clear();
  }
  for (rules::Signal& signal : rule.signals) {
    if (std::holds_alternative<rules::Query>(signal.fallback) && lacks(signal.name + ".fallback")) {
      signal.fallback = {};
    }
    signal.saturation.reset();
    // `valid` is about one pod's value, and not their sum.
    const Column* column = find_column(table_, rule, signal.name);
    if (signal.pods_per_replica && signal.kind == rules::Signal::Kind::total && column != nullptr &&
        !column->by_pod) {
      signal.query.screen.highest = std::max(signal.query.screen.highest, breaker::Screen().highest);
    }
    if (rule.pool && column != nullptr && !column->by_pod) {
      signal.pods_per_replica.reset();
    }
  }
}

Result<void> TableFeed::add(rules::Rule rule) {
  for (const rules::Signal& signal : rule.signals) {
    if (!signal.optional && find_column(table_, rule, signal.name) == nullptr) {
      return fail("the signal {} has no data", quote(signal.name));
    }
  }
  rule.watch.reset();
  trim_to_table(rule);
  const auto kept = std::make_shared<rules::Rule>(std::move(rule));
  for_each_query(*kept, [&](rules::Query& query, const std::string& name) {
    bind(*kept, query, name, name == fact::current || name == fact::ready ? Role::count : Role::value);
  });
  rules_.push_back(kept);
  return {};
}

void TableFeed::bind(const rules::Rule& rule, rules::Query& query, const std::string& name, Role role) {
  const Column* column = find_column(table_, rule, name);
  query.kubernetes_field.reset();
  query.grouping = {.text_label = query.grouping.text_label};
  if (role == Role::count && column == nullptr) {
    query.screen = {};
  }
  bindings_.emplace(&query, Binding{role, column});
  const Column* age = query.timestamp ? find_column(table_, rule, name + std::string(age_suffix)) : nullptr;
  // Its own, since two rules can share the original.
  query.timestamp = age == nullptr ? nullptr : std::make_shared<const rules::Query>();
  if (age != nullptr) {
    bindings_.emplace(query.timestamp.get(), Binding{Role::age, age});
  }
}

void TableFeed::update(Binding& binding, WallTime time) const {
  const Column* column = binding.column;
  binding.answer = rules::Answer(std::nullopt);
  if (binding.role == Role::count) {
    const bool ended =
        column == nullptr || (counts_ == Origin::given && time >= column->series.front().end());
    binding.origin = ended ? Origin::assumed : counts_;
    if (ended) {
      binding.answer.add("", "", 1);
      return;
    }
  } else if (column == nullptr) {
    return;
  } else if (column->by_pod) {
    binding.origin = Origin::given;
  }
  for (const Series& series : column->series) {
    const Cell cell = series.at(time);
    if (const auto* number = std::get_if<double>(&cell)) {
      binding.answer.add("", "",
                         binding.role == Role::age ? to_seconds(time.time_since_epoch()) - *number : *number);
    } else if (const auto* text = std::get_if<std::string>(&cell)) {
      binding.answer.add_text("", "", {*text, 1});
    } else if (const auto* failure = std::get_if<FaultKind>(&cell)) {
      binding.answer = rules::Answer(Fault{*failure, "the series says so"});
      return;
    }
  }
}

void TableFeed::play(WallTime time, const std::function<void(const Frame&)>& on_frame) {
  for (auto& [query, binding] : bindings_) {
    update(binding, time);
  }
  on_frame({time,
            [this](const rules::Query& query) -> const rules::Answer& { return bindings_.at(&query).answer; },
            [this](const rules::Query& query) { return bindings_.at(&query).origin; }});
}

}  // namespace trimtab::replay
