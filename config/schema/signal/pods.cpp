#include "config/schema/signal/pods.h"

#include <string>
#include <string_view>

#include "core/notation/promql.h"
#include "core/text.h"
#include "kube/kinds.h"
#include "rules/policy/rule_queries.h"

namespace trimtab::config {
namespace {

using rules::Resource;

/// Enough for a rate when one scrape has failed.
constexpr int scrapes_in_a_range = 4;

// cAdvisor also has series for whole pods and for their sandboxes. `max` makes one of a container that is
// scraped twice.
std::string resource_promql(Resource::Kind kind, const query::Prometheus& source) {
  const std::string matchers = join_matchers(R"(container!="",container!="POD")", source.selector);
  std::string usage = fmt::format("container_memory_working_set_bytes{{{}}}", matchers);
  if (kind == Resource::Kind::cpu) {
    const std::string counter = fmt::format("container_cpu_usage_seconds_total{{{}}}", matchers);
    usage = source.scrape_interval
                ? fmt::format("rate({}[{}])", counter,
                              format_duration(scrapes_in_a_range * *source.scrape_interval))
                : fmt::format("irate({}[5m])", counter);
  }
  return fmt::format("max by (namespace, pod, container) ({})", usage);
}

bool has_join_by_pod(const rules::TargetPolicy& policy) {
  bool found = false;
  rules::for_each_query(policy, [&](const rules::Query& query, rules::QueryPurpose /*purpose*/) {
    found = found || query.is_joined_by_pod() || (query.timestamp && query.timestamp->is_joined_by_pod());
  });
  return found;
}

}  // namespace

rules::Query read_resource(Section& signal, Context context) {
  const Resource resource{signal.choice<Resource::Kind>("resource").value_or(Resource::Kind::cpu),
                          signal.text("container"), signal.has("utilization")};
  for (const std::string_view key : {"query", "each", "timestamp", "fallback"}) {
    signal.report_unused(key, "a signal without `resource`, for which Trimtab writes the query");
  }
  if (!context.watched) {
    signal.report_missing(
        "`resource` needs a workload's pods: give a target `workload` or `workloads`, and no `current`");
  }
  const query::Prometheus& source = context.source(read_source(signal, context.sources).value_or(""));
  context.each = {.name_label = "pod", .namespace_label = "namespace", .by_pod = true};
  rules::Query query = read_query_keys(
      signal, context, {.promql = resource_promql(resource.kind, source), .resource = resource});
  query.grouping.text_label = "container";
  // However long its range, `irate` goes by the last two samples.
  query.range = source.scrape_interval ? query.range : Duration::zero();
  return query;
}

void watch_pods_if_needed(Section& target, const Context& context, rules::TargetPolicy& policy) {
  rules::WorkloadSelector* watch = policy.watch();
  if (watch == nullptr) {
    return;
  }
  const kube::Shape shape = kube::shape_of(watch->kind);
  watch->with_pods = has_join_by_pod(policy);
  if (watch->with_pods && context.pods == PodWatching::never) {
    target.report_missing("`resource` and `each.pod` need the pods, which `kubernetes.pods = false` forbids");
  } else if (watch->with_pods && shape == kube::Shape::role_adapter) {
    target.report_missing("`resource` and `each.pod` are not for a role, whose adapter owns no pods");
  }
  const bool owns_pods = shape != kube::Shape::other && shape != kube::Shape::role_adapter;
  if (!watch->with_pods && (context.pods != PodWatching::always || !owns_pods)) {
    return;
  }
  for (rules::Signal& signal : policy.signals) {
    if (signal.query.grouping.of_pods && !signal.query.is_joined_by_pod()) {
      signal.query.grouping.text_label = "pod";
      watch->with_pods = true;
    }
  }
}

}  // namespace trimtab::config
