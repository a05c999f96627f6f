#include "config/schema/rule_parts.h"

#include <algorithm>
#include <array>

#include "config/schema/bounds.h"
#include "config/schema/identity.h"
#include "config/schema/watch.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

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

void read_facts(Section& section, const Context& context, rules::TargetPolicy& policy) {
  policy.ready = read_query(section, "ready", context);
  if (policy.watch() == nullptr) {
    policy.current =
        read_query(section, "current", context).value_or(rules::Query{.grouping = {context.each}});
  } else if (!policy.ready) {
    policy.ready = rules::KubernetesField();
  }
  // As when it is `replicas - updated`, and a surge makes that negative.
  policy.rollout = read_query(section, "rollout", context, {.lowest = -breaker::Screen().highest});
  read_state(section, context, policy);
  policy.min_from = read_query(section, "min_from", context);
  policy.max_from = read_query(section, "max_from", context);
}

Result<TargetId> parse_reference(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() > 2 ||
      std::ranges::any_of(parts, [](std::string_view part) { return part.empty() || !parse_name(part); })) {
    return fail("{} is neither NAME nor NAMESPACE/NAME", quote(text));
  }
  return TargetId{std::string(parts.size() == 2 ? parts.front() : ""), std::string(parts.back())};
}

}  // namespace

std::string origin_of(const Section& section) {
  return section.place().reference();
}

Identity read_identity(Section& section, const std::string& default_namespace) {
  return {section.parsed("name", parse_name),
          section.parsed("namespace", parse_name).value_or(default_namespace)};
}

rules::ScalingPolicy begin_policy(Section& section, const Context& context) {
  return {.labels = read_labels(section), .compat = context.compat, .interval = context.interval};
}

void read_workload(Section& section, Context& context, Identity& identity, rules::TargetPolicy& policy) {
  section.require({"max"});
  read_watch(section, context, identity.name_space, policy);
  context.watched = policy.watch() != nullptr;
  if (context.watched && !identity.name && policy.workload) {
    identity.name = policy.workload->name;
  }
  context.each = read_join(section, context);
  read_facts(section, context, policy);
  policy.bounds = read_bounds_policy(section, policy.state.has_value());
}

void read_idling(Section& section, const Context& context, std::optional<std::string_view> lacking,
                 rules::ScalingPolicy& policy) {
  policy.activity = read_query(section, "activity", context);
  policy.idle_after = section.duration("idle_after").value_or(policy.idle_after);
  if (lacking) {
    section.report_unused("activity", *lacking);
    section.report_unused("idle_after", *lacking);
    policy.activity.reset();
  }
}

std::optional<rules::AtLeast> read_at_least(Section& parent) {
  if (!parent.has("at_least")) {
    return std::nullopt;
  }
  Section section = parent.table("at_least");
  section.require({"of"});
  const auto of = section.parsed("of", parse_reference);
  const double ratio = section.number_above("ratio", 0).value_or(1);
  section.finish();
  return of ? std::optional(rules::AtLeast{*of, ratio}) : std::nullopt;
}

}  // namespace trimtab::config
