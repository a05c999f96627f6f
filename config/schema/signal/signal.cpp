#include "config/schema/signal/signal.h"

#include <algorithm>
#include <set>

#include "config/schema/identity.h"
#include "config/schema/signal/pods.h"
#include "config/schema/signal/signal_kind.h"
#include "core/text.h"
#include "rules/policy/rule_queries.h"

namespace trimtab::config {
namespace {

using rules::Signal;

constexpr int most_pods_per_replica = 10'000;

/// Signals, guards and facts share the `signal` label of a target's gauges.
std::string read_name(Section& section, std::set<std::string>& taken) {
  section.require({"name"});
  std::string name = section.parsed("name", parse_name).value_or("");
  if (std::ranges::count(rules::fact::all, name) > 0) {
    section.report(
        "name", fmt::format("the name {} is reserved for the faults of the `{}` query", quote(name), name));
  } else if (!name.empty() && !taken.insert(name).second) {
    section.report("name",
                   fmt::format("there is another signal or guard named {}, or a variant", quote(name)));
  }
  return name;
}

std::optional<int> read_pods(Section& section, const rules::Query& query) {
  const auto pods = section.integer("pods_per_replica", 1, most_pods_per_replica);
  const bool is_implied = query.is_joined_by_pod() && (query.resource || !section.has("reduce"));
  if (!section.flag("per_pod") && !is_implied) {
    section.report_unused("pods_per_replica", "`per_pod = true`");
    return std::nullopt;
  }
  section.report_unused("reduce", "a signal without `per_pod`, which adds its series up itself");
  return pods.value_or(1);
}

decltype(Signal::fallback) read_fallback(Section& parent, Context context, const Signal& signal) {
  context.each = signal.query.grouping.each;
  if (!parent.is_table("fallback")) {
    const auto query = read_query(parent, "fallback", context);
    return query ? decltype(Signal::fallback)(*query) : std::monostate();
  }
  Section section = parent.table("fallback");
  if (section.has("value")) {
    const double value = section.number("value").value_or(0);
    if (value < 0 || section.keys().size() > 1) {
      section.report("value", "a fallback's `value` is at least 0, and goes with no other key");
    }
    return value;
  }
  // With only another source, it is the signal's own query that is asked there.
  const bool same_query = section.has("source") && !section.has("query");
  rules::Query query = read_query_keys(section, context, same_query ? signal.query : rules::Query());
  if (signal.pods_per_replica) {
    section.report_unused("reduce", "a signal without `per_pod`, whose fallback has one series a pod too");
  }
  section.finish();
  return query;
}

rules::Query read_signal_query(Section& section, const Context& context) {
  if (section.has("resource")) {
    return read_resource(section, context);
  }
  section.report_unused("utilization", "`resource`");
  if (section.text("container")) {
    section.report_unused("container", "`resource`");
  }
  // A queue's consumers can be ahead of its exporter.
  const double lowest = section.has("completed") ? -breaker::Screen().highest : 0;
  return read_query_keys(section, context, {.screen = {.lowest = lowest}});
}

Signal read_signal(Section& section, std::string name, const Context& context) {
  const rules::Query query = read_signal_query(section, context);
  Signal signal{.name = std::move(name),
                .query = query,
                .pods_per_replica = read_pods(section, query),
                .optional = section.flag("optional"),
                .jump = read_jump(section, context.interval)};
  signal.query.grouping.of_pods = signal.pods_per_replica && !query.resource;
  read_kind(section, context, signal);
  signal.fallback = read_fallback(section, context, signal);
  if (section.flag("demand") && !signal.is_demand()) {
    section.report_unused("demand", "`per_replica`, `resource` or `completed`");
  }
  signal.demand = !section.is_unset("demand");
  if (signal.query.screen.on_empty && signal.optional) {
    section.report("optional",
                   "`optional` contradicts `on_empty`, which gives the signal a value without a series");
  }
  section.finish();
  return signal;
}

rules::Guard read_guard(Section& section, std::string name, const Context& context) {
  rules::Guard guard{std::move(name),
                     read_query_keys(section, context),
                     {section.number("above"), section.number("below")},
                     section.choice<rules::Guard::Blocks>("blocks", {"scale_down", "scale_up", "both"})
                         .value_or(rules::Guard::Blocks::scale_down)};
  if (!section.has("above") && !section.has("below")) {
    section.report_missing("a guard needs `above` or `below`: beyond it, the target has a fault");
  } else if (guard.bounds.above && guard.bounds.below > guard.bounds.above) {
    section.report("below", "`below` is higher than `above`, so every value would be a fault");
  }
  section.finish();
  return guard;
}

/// `names` are those that are taken already.
void read_lists(Section& parent, const Context& context, std::set<std::string> names,
                rules::ScalingPolicy& policy) {
  const bool takes_signals = parent.has_own("signal") || policy.signals.empty();
  for (Section& section : takes_signals ? parent.tables("signal") : std::vector<Section>()) {
    const Signal& signal =
        policy.signals.emplace_back(read_signal(section, read_name(section, names), context));
    if (signal.companion() != nullptr && !names.insert(signal.companion()->name).second) {
      section.report(
          "name", fmt::format("there is another signal or guard named {}", quote(signal.companion()->name)));
    }
  }
  for (Section& section : parent.tables("guard")) {
    policy.guards.push_back(read_guard(section, read_name(section, names), context));
  }
}

}  // namespace

void read_signals_and_guards(Section& target, const Context& context, rules::TargetPolicy& policy) {
  std::set<std::string> names;
  for (const auto& [query, name] :
       {std::pair(&policy.min_from, rules::fact::min_from), {&policy.max_from, rules::fact::max_from}}) {
    if (*query) {
      names.emplace(name);
    }
  }
  read_lists(target, context, std::move(names), policy);
  for (const Signal& signal : policy.signals) {
    if (!signal.per_replica(signal.goal) && !policy.ready) {
      target.report_missing(fmt::format("`ready` is required, since the signal {} has {}", quote(signal.name),
                                        signal.is_level() ? "a `setpoint`" : "`completed`"));
    }
  }
  if (policy.signals.empty() && policy.bounds.schedules.empty()) {
    target.report_missing("a target needs at least one [[target.signal]], or else a schedule");
  }
}

void read_signals_and_guards(Section& section, const Context& context, rules::Pool& pool) {
  std::set<std::string> names;
  for (const Signal& signal : pool.policy.signals) {
    names.insert(signal.name);
  }
  for (const rules::Guard& guard : pool.policy.guards) {
    names.insert(guard.name);
  }
  for (const rules::Variant& variant : pool.variants) {
    names.insert(variant.target.name);
  }
  read_lists(section, context, std::move(names), pool.policy);
  if (pool.policy.signals.empty()) {
    section.report_missing("a pool needs `saturation`, or at least one [[pool.signal]]");
  }
}

}  // namespace trimtab::config
