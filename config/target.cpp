#include "config/target.h"

#include <algorithm>
#include <array>
#include <map>

#include "config/identity.h"
#include "config/limits.h"
#include "config/shaping.h"
#include "config/signal.h"
#include "config/watch.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

using rules::Rule;

constexpr std::size_t most_labels = 32;

/// Those that Trimtab puts on a target's gauges itself, and those with a meaning to Prometheus.
constexpr std::array<std::string_view, 10> reserved_labels{
    "target", "target_namespace", "action", "reason", "signal",
    "fault",  "direction",        "cause",  "le",     "quantile"};

Labels read_labels(Section& target) {
  Section section = target.table("labels");
  const std::vector<std::string_view> keys = section.keys();
  if (keys.size() > most_labels) {
    target.report("labels", fmt::format("`labels` has more than {} entries", most_labels));
    return {};
  }
  Labels labels;
  for (const std::string_view key : keys) {
    if (!is_prometheus_label_name(key)) {
      section.report(key, fmt::format("{} is not a valid Prometheus label name", quote(key)));
    } else if (std::ranges::count(reserved_labels, key) > 0) {
      section.report(key, fmt::format("the label name {} is reserved", quote(key)));
    } else if (auto value = section.text(key)) {
      labels.emplace(key, std::move(*value));
    }
  }
  return labels;
}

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
  if (!rule.current.view.each) {
    section.report_missing("a target needs a `name`, or `each` to take a fleet from the series of `current`");
    return;
  }
  if (section.has_own("workload")) {
    section.report("workload", "`workload` names one workload, so it needs a target with a `name`");
  }
  if (rule.current.view.each->namespace_label && section.has_own("namespace")) {
    section.report("namespace", "`namespace` contradicts `each.namespace`, which takes it from a label");
  }
}

void read_facts(Section& section, const Context& context, Rule& rule) {
  rule.ready = read_query(section, "ready", context);
  if (rule.watch) {
    rule.current = {.watched = rules::Fact::current};
    rule.ready = rule.ready.value_or(rules::Query{.watched = rules::Fact::ready});
  } else {
    rule.current = read_query(section, "current", context).value_or(rules::Query{.view = {context.each}});
  }
  // As when it is `replicas - updated`, and a surge makes that negative.
  rule.rollout = read_query(section, "rollout", context, {.lowest = -breaker::Screen().highest});
  read_state(section, context, rule);
}

void read_idling(Section& section, const Context& context, Rule& rule) {
  rule.activity = read_query(section, "activity", context);
  rule.idle_after = section.duration("idle_after").value_or(rule.idle_after);
  // An annotation can allow a watched workload zero.
  if (!rule.allows_zero() && !rule.watch) {
    for (const std::string_view key : {"activity", "idle_after"}) {
      section.report_unused(key, "a `min` of 0, for the target, a schedule or a state");
    }
    rule.activity.reset();
  }
}

Rule read_rule(Section& section, Context context) {
  Rule rule{.origin = fmt::format("{}:{}", section.place().file, section.place().line),
            .interval = context.interval};
  section.require({"max"});
  rule.name = section.parsed("name", parse_name);
  rule.name_space = section.parsed("namespace", parse_name).value_or(rule.name_space);
  read_watch(section, context, rule);
  rule.labels = read_labels(section);

  context.watched = rule.watch.has_value();
  context.each = read_join(section, context);
  read_facts(section, context, rule);
  read_signals_and_guards(section, context, rule);
  rule.limits = read_limits(section, rule.state.has_value());
  read_idling(section, context, rule);
  read_shaping(section, rule);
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

rules::Rules read_targets(Section& root, const Context& context) {
  const Section defaults = root.table("defaults");
  check_defaults(defaults.partial(), context);

  rules::Rules result;
  std::map<TargetId, std::string> origins;
  std::map<std::tuple<std::string, rules::Kind, std::string>, std::string> writers;
  for (const Section& own : root.tables("target")) {
    Section section = own.over(defaults);
    Rule rule = read_rule(section, context);
    check_identity(section, rule);
    if (rule.name) {
      const auto [first, is_new] = origins.try_emplace({rule.name_space, *rule.name}, rule.origin);
      if (!is_new) {
        section.report("name", fmt::format("the target {} is already defined at {}", first->first.path(),
                                           first->second));
      }
    }
    if (rule.write && rule.workload) {
      const auto [first, is_new] =
          writers.try_emplace({rule.name_space, rule.workload->kind, rule.workload->name}, rule.origin);
      if (!is_new) {
        section.report("workload", fmt::format("the target at {} writes this workload too", first->second));
      }
    }
    result.push_back(std::make_shared<const Rule>(std::move(rule)));
  }
  return result;
}

}  // namespace trimtab::config
