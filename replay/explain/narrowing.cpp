#include "replay/explain/narrowing.h"

#include <algorithm>
#include <memory>
#include <set>
#include <variant>

#include <fmt/format.h>

#include "config/schema/watch.h"
#include "core/names.h"
#include "core/notation/promql.h"
#include "core/overloaded.h"
#include "replay/selection.h"
#include "rules/policy/dependencies.h"
#include "rules/policy/rule_queries.h"

namespace trimtab::replay {
namespace {

/// A query's text is the user's, so it is filtered from outside, by a series that has just that label.
void keep_series_with(std::string& promql, const std::string& label, std::string_view value) {
  // Prometheus 2 can make no other label.
  if (!is_prometheus_label_name(label)) {
    return;
  }
  std::string replacement;
  for (const char letter : value) {
    replacement.append(letter == '$' ? 2 : 1, letter);
  }
  // The query may end in a comment.
  promql = fmt::format("({}\n) and on ({}) label_replace(vector(1), {:?}, {:?}, {:?}, \"\")", promql, label,
                       label, replacement, label);
}

void keep_series_of(const TargetId& target, rules::Query& query) {
  const std::optional<rules::Join>& each = query.grouping.each;
  if (each && !each->by_pod) {
    keep_series_with(query.promql, each->name_label, target.name);
  }
  if (each && each->namespace_label) {
    keep_series_with(query.promql, *each->namespace_label, target.name_space);
  }
}

void ask_only_about(const TargetId& target, const std::string& selector, rules::TargetPolicy& policy) {
  rules::change_queries(policy, [&](rules::Query& query) { keep_series_of(target, query); });
  if (rules::WorkloadSelector* watch = policy.watch()) {
    watch->recorded.promql = config::recorded_counts(join_matchers(target_matchers(target), selector)).promql;
    watch->namespaces = {target.name_space};
    // Otherwise a past is dropped unless it ends at today's count.
    watch->records_are_own = true;
  }
  erase_pins_and_pauses(policy.annotations);
}

/// `member` is null if a fleet has to stay whole.
void narrow_rule(rules::Rule& rule, const TargetId* member, const std::string& selector) {
  rules::RuleKind kind = *rule.kind;
  const auto narrow_fleet = [&](rules::Fleet& fleet) {
    if (member == nullptr) {
      return;
    }
    ask_only_about(*member, selector, fleet.policy);
    if (auto& forecast = fleet.policy.forecast) {
      forecast->gauge_matchers = join_matchers(target_matchers(*member), forecast->gauge_matchers);
    }
  };
  std::visit(Overloaded{[&](rules::NamedTarget& named) { ask_only_about(named.id, selector, named.policy); },
                        [&](rules::Pool& pool) {
                          for (rules::Variant& variant : pool.variants) {
                            ask_only_about(variant.target, selector, variant.policy);
                          }
                        },
                        narrow_fleet, [](rules::Record& /*record*/) {}},
             kind);
  rule.kind = std::make_shared<const rules::RuleKind>(std::move(kind));
}

bool may_have(const rules::Fleet& fleet, const TargetId& target) {
  if (const rules::WorkloadSelector* watch = fleet.policy.watch()) {
    return watch->namespaces.empty() || std::ranges::count(watch->namespaces, target.name_space) > 0;
  }
  const std::optional<rules::Join>& each = std::get<rules::Query>(fleet.policy.current).grouping.each;
  return (each && each->namespace_label) || fleet.name_space == target.name_space;
}

std::set<TargetId> named_targets(const rules::Rules& rules) {
  std::set<TargetId> targets;
  for (const rules::Rule& rule : rules) {
    for (const rules::RulePart& part : parts_of(rule)) {
      if (part.target != nullptr) {
        targets.insert(*part.target);
      }
    }
  }
  return targets;
}

void narrow_rules(Narrowed& narrowed, const rules::Rules& needed, const std::string& selector) {
  const rules::Dependencies dependencies(needed);
  const bool follows_a_member = !dependencies.dependants(dependencies.all_fleets()).empty();
  for (rules::Rule rule : needed) {
    const auto* fleet = rule.as<rules::Fleet>();
    const bool is_of_one = fleet != nullptr && !follows_a_member && !fleet->policy.budget;
    if (is_of_one && !may_have(*fleet, narrowed.target)) {
      continue;
    }
    if (is_of_one) {
      narrowed.fleets_of_one.push_back(rule.id);
    }
    narrow_rule(rule, is_of_one ? &narrowed.target : nullptr, selector);
    narrowed.rules.push_back(std::move(rule));
  }
}

}  // namespace

Result<Narrowed> narrow(const config::Settings& settings, const TargetId& target) {
  const Selection selection(target.path());
  const auto needed = selection.among(settings.rules);
  if (!needed) {
    return fail("{}{}", needed.error().message, advice_on_autoscalers(settings));
  }
  Narrowed narrowed{target};
  narrow_rules(narrowed, *needed, settings.sources.at("").selector);
  if (narrowed.rules.empty()) {
    return fail("the configuration has no target {}, and no fleet in that namespace{}", target.path(),
                advice_on_autoscalers(settings));
  }
  std::set<TargetId> known = named_targets(narrowed.rules);
  narrowed.is_in_a_fleet =
      std::ranges::none_of(narrowed.rules, [&](const rules::Rule& rule) { return selection.names(rule); });
  narrowed.is_pool = !narrowed.is_in_a_fleet && !known.contains(target);
  if (narrowed.is_in_a_fleet) {
    known.insert(target);
  }
  narrowed.known_targets.assign(known.begin(), known.end());
  return narrowed;
}

std::string advice_on_autoscalers(const config::Settings& settings) {
  return settings.autoscalers ? "; if it is an Autoscaler, give its YAML as a further --config" : "";
}

void erase_pins_and_pauses(Labels& annotations) {
  for (const char* key : {pin_annotation, pin_until_annotation, paused_annotation}) {
    annotations.erase(key);
  }
}

}  // namespace trimtab::replay
