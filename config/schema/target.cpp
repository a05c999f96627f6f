#include "config/schema/target.h"

#include "config/schema/budget.h"
#include "config/schema/forecast.h"
#include "config/schema/shaping.h"
#include "config/schema/signal/pods.h"
#include "config/schema/signal/signal.h"

namespace trimtab::config {
namespace {

void check_identity(Section& section, const rules::TargetPolicy& policy) {
  if (section.has("name") || (policy.watch() != nullptr && section.has("workload"))) {
    if (section.has_own("forget_after")) {
      section.report("forget_after",
                     "`forget_after` is for a fleet; a target with a `name` is never forgotten");
    }
    return;
  }
  const auto* current = std::get_if<rules::Query>(&policy.current);
  if (current == nullptr) {
    return;
  }
  if (!current->grouping.each) {
    section.report_missing("a target needs a `name`, or `each` to take a fleet from the series of `current`");
    return;
  }
  if (section.has_own("workload")) {
    section.report("workload", "`workload` names one workload, so it needs a target with a `name`");
  }
  if (current->grouping.each->namespace_label && section.has_own("namespace")) {
    section.report("namespace", "`namespace` contradicts `each.namespace`, which takes it from a label");
  }
}

/// A shadow keeps its other keys, so that it takes over when this one is removed.
void read_shadow(Section& section, rules::TargetPolicy& policy) {
  policy.shadow = policy.yields_to_fleets = section.flag("shadow");
  if (policy.shadow) {
    policy.write = false;
    policy.budget.reset();
  }
}

}  // namespace

rules::TargetPolicy read_target_policy(Section& section, Context context, Identity& identity) {
  rules::TargetPolicy policy{begin_policy(section, context)};
  read_workload(section, context, identity, policy);
  read_signals_and_guards(section, context, policy);
  // An annotation can allow a watched workload zero.
  const bool may_reach_zero = policy.allows_zero() || context.watched;
  read_idling(
      section, context,
      may_reach_zero ? std::nullopt : std::optional("a `min` of 0, for the target, a schedule or a state"),
      policy);
  read_forecast(section, context, policy);
  read_shaping(section, policy, std::array{&policy});
  policy.at_least = read_at_least(section);
  policy.breaker = read_breaker(section.table("breaker"));
  policy.settle = section.duration("settle").value_or(policy.settle);
  policy.forget_after = section.duration("forget_after", Duration(1))
                            .value_or(context.watched ? Duration::zero() : policy.forget_after);
  policy.budget = read_budget_use(section, section, context);
  if (!policy.budget) {
    section.report_unused("priority", "`budget`");
  }
  read_shadow(section, policy);
  watch_pods_if_needed(section, context, policy);
  section.finish();
  return policy;
}

namespace {

rules::RuleKind read_target(Section& section, const Context& context) {
  Identity identity = read_identity(section);
  rules::TargetPolicy policy = read_target_policy(section, context, identity);
  check_identity(section, policy);
  if (identity.name) {
    return rules::NamedTarget{identity.id(), std::move(policy)};
  }
  return rules::Fleet{identity.name_space, std::move(policy)};
}

/// A default that every target overrides is still checked.
void check_defaults(Section defaults, const Context& context) {
  Identity identity = read_identity(defaults);
  read_target_policy(defaults, context, identity);
  for (const std::string_view key : {"name", "workload"}) {
    if (defaults.has(key)) {
      defaults.report(key, fmt::format("`{}` belongs to one target, and cannot be a default", key));
    }
  }
}

}  // namespace

std::vector<Entry> read_targets(Section& root, const Context& context) {
  const Section defaults = root.table("defaults");
  check_defaults(defaults.partial(), context);
  std::vector<Entry> entries;
  for (const Section& own : root.tables("target")) {
    Section section = own.over(defaults);
    rules::Rule rule = rules::make_rule(read_target(section, context), origin_of(section));
    entries.push_back({std::move(rule), std::move(section)});
  }
  return entries;
}

}  // namespace trimtab::config
