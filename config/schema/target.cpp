#include "config/schema/target.h"

#include "config/schema/shaping.h"
#include "config/schema/signal.h"

namespace trimtab::config {
namespace {

using rules::Rule;

void check_identity(Section& section, const Rule& rule) {
  if (section.has("name") || (rule.watch && section.has("workload"))) {
    if (section.has_own("forget_after")) {
      section.report("forget_after",
                     "`forget_after` is for a fleet; a target with a `name` is never forgotten");
    }
    return;
  }
  if (rule.watch) {
    return;
  }
  if (!rule.current.grouping.each) {
    section.report_missing("a target needs a `name`, or `each` to take a fleet from the series of `current`");
    return;
  }
  if (section.has_own("workload")) {
    section.report("workload", "`workload` names one workload, so it needs a target with a `name`");
  }
  if (rule.current.grouping.each->namespace_label && section.has_own("namespace")) {
    section.report("namespace", "`namespace` contradicts `each.namespace`, which takes it from a label");
  }
}

Rule read_rule(Section& section, Context context) {
  Rule rule = begin_rule(section, context);
  read_workload(section, context, rule);
  read_signals_and_guards(section, context, rule);
  // An annotation can allow a watched workload zero.
  read_idling(section, context, rule.allows_zero() || rule.watch, rule);
  read_shaping(section, rule, {&rule, 1});
  rule.at_least = read_at_least(section);
  rule.breaker = read_breaker(section.table("breaker"));
  rule.settle = section.duration("settle").value_or(rule.settle);
  rule.forget_after = section.duration("forget_after", Duration(1))
                          .value_or(rule.watch ? Duration::zero() : rule.forget_after);
  section.finish();
  return rule;
}

/// A default that every target overrides is still checked.
void check_defaults(Section defaults, const Context& context) {
  read_rule(defaults, context);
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
    Rule rule = read_rule(section, context);
    check_identity(section, rule);
    entries.push_back({std::move(rule), std::move(section)});
  }
  return entries;
}

}  // namespace trimtab::config
