#include "rules/policy/rule.h"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>

#include "core/overloaded.h"
#include "rules/policy/rule_queries.h"

namespace trimtab::rules {
namespace {

/// No list of texts gives the same key as another.
std::string key_of(const std::vector<std::string_view>& texts) {
  std::string key;
  for (const std::string_view text : texts) {
    key += fmt::format("{}:{}", text.size(), text);
  }
  return key;
}

std::string watched_fleet_key(const WorkloadSelector& watch) {
  std::string key = key_of({watch.kind.group, watch.kind.name});
  key += '/' + key_of({watch.namespaces.begin(), watch.namespaces.end()});
  for (const Selector::Term& term : watch.selector.terms()) {
    key += fmt::format("/{}/{}/{}", term.key, static_cast<int>(term.comparison),
                       key_of({term.values.begin(), term.values.end()}));
  }
  return key;
}

std::string fleet_key(const Fleet& fleet) {
  if (const WorkloadSelector* watch = fleet.policy.watch()) {
    return "workloads/" + watched_fleet_key(*watch);
  }
  const auto& current = std::get<Query>(fleet.policy.current);
  const Join each = current.grouping.each.value_or(Join{});
  return "series/" + key_of({fleet.name_space, current.source, current.promql, each.name_label,
                             each.namespace_label.value_or("")});
}

}  // namespace

RuleId RuleId::of(const RuleKind& kind) {
  return {std::visit(Overloaded{[](const NamedTarget& named) { return "target/" + named.id.path(); },
                                [](const Fleet& fleet) { return fleet_key(fleet); },
                                [](const Pool& pool) { return of_pool(pool.id).key; },
                                [](const Record& record) { return "record/" + record.name; }},
                     kind)};
}

const ScalingPolicy* Rule::policy() const {
  return std::visit(Overloaded{[](const Record&) -> const ScalingPolicy* { return nullptr; },
                               [](const auto& other) -> const ScalingPolicy* { return &other.policy; }},
                    *kind);
}

const TargetId* Rule::name() const {
  if (const auto* named = as<NamedTarget>()) {
    return &named->id;
  }
  const auto* pool = as<Pool>();
  return pool != nullptr ? &pool->id : nullptr;
}

Rule make_rule(RuleKind kind, std::string origin, std::size_t position) {
  number_queries(kind);
  RuleId id = RuleId::of(kind);
  return {std::move(id), std::move(origin), position, std::make_shared<const RuleKind>(std::move(kind))};
}

std::vector<RulePart> parts_of(const Rule& rule) {
  std::vector<RulePart> parts;
  if (const auto* named = rule.as<NamedTarget>()) {
    parts.push_back({&named->id, named->policy});
  } else if (const auto* fleet = rule.as<Fleet>()) {
    parts.push_back({nullptr, fleet->policy});
  } else if (const auto* pool = rule.as<Pool>()) {
    for (const Variant& variant : pool->variants) {
      parts.push_back({&variant.target, variant.policy});
    }
  }
  return parts;
}

bool watches(const Rule& rule) {
  return std::ranges::any_of(parts_of(rule),
                             [](const RulePart& part) { return part.policy.watch() != nullptr; });
}

bool writes(const Rule& rule) {
  return std::ranges::any_of(parts_of(rule), [](const RulePart& part) { return part.policy.write; });
}

}  // namespace trimtab::rules
