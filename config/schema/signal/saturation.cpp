#include "config/schema/signal/saturation.h"

#include "config/schema/signal/engine_query.h"
#include "core/notation/promql.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

constexpr int most_pods_of_a_replica = 10'000;

void check_spare(Section& section, std::string_view key, double spare, std::string_view limit_key,
                 double limit) {
  if (spare < 0 || spare >= limit) {
    section.report(section.has(key) ? key : limit_key,
                   fmt::format("`{}` ({}) must be at least 0 and below `{}` ({})", key, format_number(spare),
                               limit_key, format_number(limit)));
  }
}

std::optional<rules::Thresholds> read_thresholds(Section& section) {
  rules::Thresholds limits;
  limits.kv_limit = section.number_above("kv_limit", 0).value_or(limits.kv_limit);
  limits.kv_spare = section.number("kv_spare").value_or(limits.kv_spare);
  limits.queue_limit = section.number_above("queue_limit", 0).value_or(limits.queue_limit);
  limits.queue_spare = section.number("queue_spare").value_or(limits.queue_spare);
  if (limits.kv_limit > 1) {
    section.report("kv_limit", "`kv_limit` must be at most 1; 0.8 means 80%");
  }
  check_spare(section, "kv_spare", limits.kv_spare, "kv_limit", limits.kv_limit);
  check_spare(section, "queue_spare", limits.queue_spare, "queue_limit", limits.queue_limit);
  const bool is_set = section.has("kv_limit") || section.has("kv_spare") || section.has("queue_limit") ||
                      section.has("queue_spare");
  return is_set ? std::optional(limits) : std::nullopt;
}

Result<std::string> parse_variant_label(std::string_view text) {
  return is_quotable_name(text) ? Result<std::string>(std::string(text))
                                : fail("{} is not a valid Prometheus label name", quote(text));
}

Result<std::string> parse_prefix(std::string_view text) {
  return is_quotable_name(text) ? Result<std::string>(std::string(text))
                                : fail("{} is not the start of a metric's name", quote(text));
}

/// It is a guard without bounds: its faults stop a scale-down, and the pods' series can still raise the
/// count.
void read_gateway_queue(Section& section, Context context, const std::string& source,
                        rules::ScalingPolicy& policy) {
  context.each.reset();
  if (auto query = read_query(section, "gateway_queue", context)) {
    query->source = section.is_table("gateway_queue") ? query->source : source;
    policy.guards.push_back({std::string(rules::Saturation::gateway_queue), std::move(*query)});
  }
}

}  // namespace

void read_saturation(Section section, const Context& context, rules::ScalingPolicy& policy) {
  section.require({"engine"});
  const std::string source = read_source(section, context.sources).value_or("");
  const query::Prometheus& server = context.source(source);
  const EngineQuery query{.engine = section.choice<LlmEngine>("engine").value_or(LlmEngine::vllm),
                          .role = section.choice<LlmRole>("role").value_or(LlmRole::both),
                          .prefix = section.parsed("prefix", parse_prefix),
                          .selector = section.parsed("selector", parse_matchers).value_or(""),
                          .selector_of_source = server.selector,
                          .variant_label = section.parsed("variant_label", parse_variant_label),
                          .scrape_interval = server.scrape_interval,
                          .interval = context.interval};
  read_gateway_queue(section, context, source, policy);
  policy.signals.push_back(
      {.name = "saturation",
       .query = {.promql = query.promql(),
                 .source = source,
                 .grouping = {.series = rules::SeriesGrouping::Series::apart},
                 .scrape_interval = server.scrape_interval},
       .jump = read_jump(section, context.interval),
       .saturation = rules::Saturation{
           .thresholds = read_thresholds(section),
           .variant_label = query.variant_label,
           .pods_per_replica = section.integer("pods_per_replica", 1, most_pods_of_a_replica).value_or(1),
           .has_gateway_queue = !policy.guards.empty(),
           .kv_series = query.kv_series()}});
  section.finish();
}

}  // namespace trimtab::config
