#include "config/schema/watch.h"

#include "config/schema/identity.h"
#include "core/names.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

using rules::WorkloadSelector;

void check_namespaces(Section& section, std::string_view key, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (!is_dns_label(name)) {
      section.report(key, fmt::format("{} is not a valid Kubernetes namespace", quote(name)));
    }
  }
}

WorkloadSelector read_fleet(Section& target, const std::string& name_space) {
  Section section = target.table("workloads");
  section.require({"kind"});
  WorkloadSelector watch{.kind = section.parsed("kind", parse_kind).value_or(rules::Workload{}).kind,
                         .selector_text = section.text("selector").value_or(""),
                         .selector = section.parsed("selector", Selector::parse).value_or(Selector()),
                         .namespaces = read_namespaces(section, "namespaces")};
  if (!watch.namespaces.empty()) {
    target.report_unused("namespace", "`workloads` without `namespaces`");
  } else if (target.has("namespace")) {
    watch.namespaces = {name_space};
    check_namespaces(target, "namespace", watch.namespaces);
  }
  section.finish();
  return watch;
}

std::optional<WorkloadSelector> read_selection(Section& target, const std::string& name_space,
                                               const std::optional<rules::Workload>& workload) {
  const bool is_single = target.has("name") || target.has("workload");
  if (target.has("workloads") && !is_single && (target.has_own("workloads") || !target.has_own("current"))) {
    target.report_unused("current", "a fleet without `workloads`, which gives the count itself");
    return read_fleet(target, name_space);
  }
  if (is_single) {
    target.report_unused("workloads", "a target without `name` and `workload`, since it makes a fleet");
  }
  if (!target.has("workload") || target.has("current")) {
    return std::nullopt;
  }
  check_namespaces(target, "namespace", {name_space});
  return WorkloadSelector{.kind = workload.value_or(rules::Workload{}).kind, .namespaces = {name_space}};
}

void read_watched_state(Section& section, WorkloadSelector& watch) {
  const auto label = section.text("label");
  const auto annotation = section.text("annotation");
  const bool temporal = section.flag("temporal");
  if ((section.has("label") ? 1 : 0) + (section.has("annotation") ? 1 : 0) +
          (section.has("temporal") ? 1 : 0) !=
      1) {
    section.report_missing(
        "`state` needs `query` and `label`, or else one of `label`, `annotation` and `temporal`");
  }
  watch.state_key = label.value_or(annotation.value_or(""));
  watch.state_from = label ? WorkloadSelector::StateFrom::label : WorkloadSelector::StateFrom::annotation;
  if (temporal) {
    watch.state_from = WorkloadSelector::StateFrom::temporal;
    if (!watch.kind.name.empty() && watch.kind != rules::Kind{"apps", "Deployment"}) {
      section.report("temporal", "`temporal` is for Deployments");
    }
  } else if ((label || annotation) && !is_kubernetes_label_key(watch.state_key)) {
    section.report(label ? "label" : "annotation",
                   fmt::format("{} is not a valid Kubernetes key", quote(watch.state_key)));
  }
}

}  // namespace

void read_watch(Section& target, const Context& context, const std::string& name_space,
                rules::TargetPolicy& policy) {
  policy.workload = target.parsed("workload", parse_workload);
  std::optional<WorkloadSelector> watch = read_selection(target, name_space, policy.workload);
  policy.write = target.flag("write");
  if (!watch) {
    if (!target.has("current")) {
      target.report_missing("`current` is required, or else `workload` or `workloads`");
    } else if (policy.write) {
      target.report_missing(
          "`write` needs the count from Kubernetes: give `workload` or `workloads`, and no `current`");
    }
    return;
  }
  watch->recorded = recorded_counts(context.source("").selector);
  watch->records_are_own = !context.source("").selector.empty();
  policy.current = std::move(*watch);
  if (!context.has_kubernetes) {
    target.report_missing(
        "a target that takes its count from Kubernetes needs [kubernetes], which the Helm chart adds for "
        "`rbac.kinds`; or give it `current`");
  }
}

void read_state(Section& target, const Context& context, rules::TargetPolicy& policy) {
  if (!target.has("state")) {
    target.report_unused("when", "`state`, which says where to read the version state");
    return;
  }
  Section section = target.table("state");
  if (section.has("query")) {
    section.require({"label"});
    rules::Query query = read_unscreened_keys(section, context);
    query.grouping.text_label = section.text("label");
    policy.state = std::move(query);
  } else {
    WorkloadSelector unused;
    read_watched_state(section, policy.watch() != nullptr ? *policy.watch() : unused);
    policy.state = rules::KubernetesField();
    if (policy.watch() == nullptr) {
      section.report_missing("`query` is required, unless the count comes from `workload` or `workloads`");
    }
  }
  section.finish();
}

rules::Query recorded_counts(const std::string& matchers) {
  return {.promql = fmt::format("max by ({}, {}) ({}{})", namespace_label, target_label, current_metric,
                                matchers.empty() ? "" : '{' + matchers + '}'),
          .grouping = {rules::Join{std::string(target_label), std::string(namespace_label)}}};
}

std::vector<std::string> read_namespaces(Section& section, std::string_view key) {
  std::vector<std::string> names = section.texts(key);
  check_namespaces(section, key, names);
  return names;
}

}  // namespace trimtab::config
