#include "config/target.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/text.h"
#include "rules/decision.h"

namespace trimtab::config {
namespace {

using rules::Join;
using rules::Rule;

constexpr int most_replicas = 1'000'000;
constexpr int most_cycles = 1'000'000;
constexpr std::size_t most_labels = 32;

/// Those that Trimtab puts on a target's gauges itself, and those with a meaning to Prometheus.
constexpr std::array<std::string_view, 10> reserved_labels{
    "target", "target_namespace", "action", "reason", "signal",
    "fault",  "direction",        "cause",  "le",     "quantile"};

struct KnownKind {
  std::string_view kind;
  std::string_view group;
  std::string_view version;
};

constexpr std::array<KnownKind, 5> known_kinds{{{"Deployment", "apps", "v1"},
                                                {"StatefulSet", "apps", "v1"},
                                                {"ReplicaSet", "apps", "v1"},
                                                {"LeaderWorkerSet", "leaderworkerset.x-k8s.io", "v1"},
                                                {"Rollout", "argoproj.io", "v1alpha1"}}};

Result<std::string> parse_name(std::string_view text) {
  if (text.size() > longest_name || text.find('/') != std::string_view::npos || printable(text) != text) {
    return fail("a name has at most {} bytes, no slash and no control character", longest_name);
  }
  return std::string(text);
}

Result<rules::Workload> parse_workload(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() != 2 || !is_dns_subdomain(parts[1])) {
    return fail(R"({} is not of the form "Deployment/checkout" or "Kind.group/name")", quote(text));
  }
  const std::size_t dot = parts[0].find('.');
  const std::string_view kind = parts[0].substr(0, dot);
  const std::string_view group = dot == std::string_view::npos ? "" : parts[0].substr(dot + 1);
  for (const KnownKind& known : known_kinds) {
    if (lower_case(kind) == lower_case(known.kind) && (group.empty() || group == known.group)) {
      return rules::Workload{fmt::format("{}/{}", known.group, known.version), std::string(known.kind),
                             std::string(parts[1])};
    }
  }
  if (!is_dns_label(lower_case(kind)) || !is_dns_subdomain(group)) {
    return fail(R"(the kind {} needs its API group, as in "Kind.example.com/name")", quote(kind));
  }
  // An HPA finds a kind by its group, whatever the version says.
  return rules::Workload{fmt::format("{}/v1", group), std::string(kind), std::string(parts[1])};
}

std::optional<Join> read_join(Section& parent, const std::optional<Join>& otherwise) {
  if (!parent.has("each")) {
    return parent.is_unset("each") ? std::nullopt : otherwise;
  }
  Section section = parent.table("each");
  section.require({"name"});
  Join join{section.text("name").value_or(""), section.text("namespace")};
  section.finish();
  return join;
}

/// Reads a query's keys from a table that may have others too.
rules::Query read_query_keys(Section& section, const std::optional<Join>& each) {
  section.require({"query"});
  rules::Query query{std::string(trim(section.text("query").value_or(""))), read_join(section, each)};
  if (const auto valid = section.range("valid")) {
    query.screen = {valid->first, valid->second};
  }
  return query;
}

rules::Query read_query(Section& parent, std::string_view key, const std::optional<Join>& each) {
  if (!parent.is_table(key)) {
    return {std::string(trim(parent.text(key).value_or(""))), each};
  }
  Section section = parent.table(key);
  rules::Query query = read_query_keys(section, each);
  section.finish();
  return query;
}

rules::Signal read_signal(Section& section, const std::optional<Join>& each) {
  section.require({"name", "per_replica"});
  rules::Signal signal{.name = section.parsed("name", parse_name).value_or(""),
                       .query = read_query_keys(section, each),
                       .per_replica = section.number("per_replica").value_or(1)};
  if (signal.per_replica <= 0) {
    section.report("per_replica", "`per_replica` must be above 0");
  }
  section.finish();
  return signal;
}

std::vector<rules::Signal> read_signals(Section& target, const std::optional<Join>& each) {
  std::vector<rules::Signal> signals;
  for (Section& section : target.tables("signal")) {
    rules::Signal signal = read_signal(section, each);
    if (signal.name == "current") {
      section.report("name", R"(the name "current" is kept for the faults of the `current` query)");
    } else if (!signal.name.empty() && std::ranges::count(signals, signal.name, &rules::Signal::name) > 0) {
      section.report("name", fmt::format("the target has another signal named {}", quote(signal.name)));
    }
    signals.push_back(std::move(signal));
  }
  if (signals.empty()) {
    target.report_missing("a target needs at least one [[target.signal]]");
  }
  return signals;
}

rules::Bounds read_bounds(Section& section) {
  const auto min = section.integer("min", 1, most_replicas);
  const auto max = section.integer("max", 1, most_replicas);
  if (min && max && *min > *max) {
    section.report(section.has_own("min") ? "min" : "max",
                   fmt::format("`min` ({}) is above `max` ({})", *min, *max));
  }
  return {min.value_or(1), max.value_or(1)};
}

void read_shaping(Section section, rules::Direction direction, rules::Shaping& shaping) {
  shaping.tolerance = section.number("tolerance").value_or(shaping.tolerance);
  if (shaping.tolerance < 0 || shaping.tolerance >= 1) {
    section.report("tolerance", "`tolerance` must be at least 0 and below 1; 0.1 means 10%");
  }
  if (direction == rules::Direction::down) {
    shaping.window = section.duration("window").value_or(shaping.window);
  }
  section.finish();
}

breaker::Settings read_breaker(Section section) {
  breaker::Settings settings;
  settings.action = section.choice<breaker::Action>("action", {"freeze", "max"}).value_or(settings.action);
  settings.trip_after = section.integer("trip_after", 1, most_cycles).value_or(settings.trip_after);
  settings.close_after = section.integer("close_after", 1, most_cycles).value_or(settings.close_after);
  section.finish();
  return settings;
}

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
  if (section.has("name")) {
    if (section.has_own("forget_after")) {
      section.report("forget_after",
                     "`forget_after` is for a fleet; a target with a `name` is never forgotten");
    }
    return;
  }
  if (!rule.current.each) {
    section.report_missing("a target needs a `name`, or `each` to take a fleet from the series of `current`");
    return;
  }
  if (section.has_own("workload")) {
    section.report("workload", "`workload` names one workload, so it needs a target with a `name`");
  }
  if (rule.current.each->namespace_label && section.has_own("namespace")) {
    section.report("namespace", "`namespace` contradicts `each.namespace`, which takes it from a label");
  }
}

Rule read_rule(Section& section, Duration interval) {
  Rule rule{.origin = fmt::format("{}:{}", section.place().file, section.place().line), .interval = interval};
  section.require({"current", "max"});
  rule.name = section.parsed("name", parse_name);
  rule.name_space = section.parsed("namespace", parse_name).value_or(rule.name_space);
  rule.workload = section.parsed("workload", parse_workload);
  rule.labels = read_labels(section);

  const std::optional<Join> each = read_join(section, std::nullopt);
  rule.current = read_query(section, "current", each);
  rule.signals = read_signals(section, each);

  rule.bounds = read_bounds(section);
  read_shaping(section.table("scale_up"), rules::Direction::up, rule.scale_up);
  read_shaping(section.table("scale_down"), rules::Direction::down, rule.scale_down);
  rule.breaker = read_breaker(section.table("breaker"));
  rule.settle = section.duration("settle").value_or(rule.settle);
  rule.forget_after = section.duration("forget_after", Duration(1)).value_or(rule.forget_after);
  section.finish();
  return rule;
}

/// A default that every target overrides is still checked.
void check_defaults(Section defaults, Duration interval) {
  read_rule(defaults, interval);
  for (const std::string_view key : {"name", "workload"}) {
    if (defaults.has(key)) {
      defaults.report(key, fmt::format("`{}` belongs to one target, and cannot be a default", key));
    }
  }
}

}  // namespace

rules::Rules read_targets(Section& root, Duration interval) {
  const Section defaults = root.table("defaults");
  check_defaults(defaults.partial(), interval);

  rules::Rules result;
  std::map<TargetId, std::string> origins;
  for (const Section& own : root.tables("target")) {
    Section section = own.over(defaults);
    Rule rule = read_rule(section, interval);
    check_identity(section, rule);
    if (rule.name) {
      const auto [first, is_new] = origins.try_emplace({rule.name_space, *rule.name}, rule.origin);
      if (!is_new) {
        section.report("name", fmt::format("the target {} is already defined at {}", first->first.path(),
                                           first->second));
      }
    }
    result.push_back(std::make_shared<const Rule>(std::move(rule)));
  }
  return result;
}

}  // namespace trimtab::config
