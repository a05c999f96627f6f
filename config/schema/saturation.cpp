#include "config/schema/saturation.h"

#include "core/promql.h"
#include "core/text.h"
#include "rules/pool/saturation.h"

namespace trimtab::config {
namespace {

namespace reading = rules::pod_reading;

/// The names that one metric has had, the newest first.
using Names = std::vector<std::string_view>;

struct Engine {
  Names kv;
  Names waiting;
  Names running;
};

Engine engine_at(std::size_t index) {
  if (index == 0) {
    return {{"vllm:kv_cache_usage_perc", "vllm:gpu_cache_usage_perc"},
            {"vllm:num_requests_waiting"},
            {"vllm:num_requests_running"}};
  }
  return {{"sglang:token_usage", "sglang_token_usage"},
          {"sglang:num_queue_reqs", "sglang_num_queue_reqs"},
          {"sglang:num_running_reqs", "sglang_num_running_reqs"}};
}

// Each name is asked for by itself: a server may export two of them, which a function would make one series.
std::string query_for(const Engine& engine, const std::string& matchers,
                      const std::optional<std::string>& variant_label, Duration peak_period) {
  const std::string labels =
      "instance, pod" +
      (variant_label && *variant_label != "pod" && *variant_label != "instance" ? ", " + *variant_label : "");
  std::vector<std::string> parts;
  const auto add = [&](std::string_view tag, const Names& names, bool peak) {
    std::vector<std::string> choices;
    for (const std::string_view name : names) {
      const std::string series = fmt::format("{}{{{}}}", name, matchers);
      choices.push_back(peak ? fmt::format("max_over_time({}[{}])", series, format_duration(peak_period))
                             : series);
    }
    parts.push_back(fmt::format(R"(label_replace(max by ({}) ({}), "{}", "{}", "", ""))", labels,
                                join(choices, " or "), reading::label, tag));
  };
  add(reading::kv, engine.kv, false);
  add(reading::kv_peak, engine.kv, true);
  add(reading::waiting, engine.waiting, false);
  add(reading::waiting_peak, engine.waiting, true);
  add(reading::running, engine.running, false);
  return join(parts, " or ");
}

void check_spare(Section& section, std::string_view key, double spare, std::string_view limit_key,
                 double limit) {
  if (spare < 0 || spare >= limit) {
    section.report(section.has(key) ? key : limit_key,
                   fmt::format("`{}` ({}) must be at least 0 and below `{}` ({})", key, format_number(spare),
                               limit_key, format_number(limit)));
  }
}

rules::Saturation read_thresholds(Section& section) {
  rules::Saturation settings{.variant_label = section.text("variant_label")};
  settings.kv_limit = section.number_above("kv_limit", 0).value_or(settings.kv_limit);
  settings.kv_spare = section.number("kv_spare").value_or(settings.kv_spare);
  settings.queue_limit = section.number_above("queue_limit", 0).value_or(settings.queue_limit);
  settings.queue_spare = section.number("queue_spare").value_or(settings.queue_spare);
  if (settings.kv_limit > 1) {
    section.report("kv_limit", "`kv_limit` must be at most 1; 0.8 means 80%");
  }
  check_spare(section, "kv_spare", settings.kv_spare, "kv_limit", settings.kv_limit);
  check_spare(section, "queue_spare", settings.queue_spare, "queue_limit", settings.queue_limit);
  if (settings.variant_label && !is_prometheus_label_name(*settings.variant_label)) {
    section.report("variant_label",
                   fmt::format("{} is not a valid Prometheus label name", quote(*settings.variant_label)));
  }
  return settings;
}

}  // namespace

rules::Signal read_saturation(Section section, const Context& context) {
  section.require({"engine"});
  const Engine engine = engine_at(section.choice<std::size_t>("engine", {"vllm", "sglang"}).value_or(0));
  const rules::Saturation settings = read_thresholds(section);
  const std::string source = read_source(section, context.sources).value_or("");
  const query::Prometheus& server = context.source(source);
  const std::string matchers =
      join_matchers(section.parsed("selector", parse_matchers).value_or(""), server.selector);
  const Duration peak_period =
      std::max<Duration>(reading::peak_period, 2 * server.scrape_interval.value_or(Duration::zero()));
  rules::Signal signal{.name = "saturation",
                       .query = {.promql = query_for(engine, matchers, settings.variant_label, peak_period),
                                 .source = source,
                                 .grouping = {.series = rules::SeriesGrouping::Series::apart},
                                 .scrape_interval = server.scrape_interval},
                       .jump = read_jump(section, context.interval),
                       .saturation = settings};
  section.finish();
  return signal;
}

}  // namespace trimtab::config
