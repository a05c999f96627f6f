#include "config/schema/signal/engine_query.h"

#include <chrono>
#include <string_view>
#include <vector>

#include "core/notation/promql.h"
#include "core/text.h"
#include "rules/llm/engine_pods.h"

namespace trimtab::config {
namespace {

namespace reading = rules::pod_reading;

constexpr int samples_in_a_range = 4;
/// Prometheus's lookback, within which two samples are found whatever the scrape interval.
constexpr Duration range_for_any_scrape = std::chrono::minutes(5);
constexpr int most_series_offered = 20;

/// The names that one metric has had, after the prefix, the newest first.
using Names = std::vector<std::string_view>;

struct Metrics {
  std::vector<std::string_view> prefixes;
  Names kv;
  std::string_view waiting;
  std::string_view running;
  std::string_view finished;
};

Metrics metrics_of(LlmEngine engine) {
  if (engine == LlmEngine::vllm) {
    return {{"vllm:"},
            {"kv_cache_usage_perc", "gpu_cache_usage_perc"},
            "num_requests_waiting",
            "num_requests_running",
            "request_success_total"};
  }
  return {
      {"sglang:", "sglang_"}, {"token_usage"}, "num_queue_reqs", "num_running_reqs", "num_requests_total"};
}

class Writer {
 public:
  explicit Writer(const EngineQuery& query)
      : query_(query),
        metrics_(metrics_of(query.engine)),
        matchers_(join_matchers(query.selector, query.selector_of_source)) {
    if (query.prefix) {
      metrics_.prefixes = {*query.prefix};
    }
    // Ray runs several replicas behind one address.
    for (const std::string_view label : {"instance", "pod", "WorkerId"}) {
      pod_ += query.variant_label == label ? "" : fmt::format("{}{}", pod_.empty() ? "" : ", ", label);
    }
    pod_ += query.variant_label ? ", " + label_in_promql(*query.variant_label) : "";
  }

  std::string all() const {
    const std::string peak =
        over_range("max_over_time", query_.scrape_interval.value_or(query_.interval) * samples_in_a_range);
    std::vector<std::string> parts{tagged(reading::kv, gauge("avg", metrics_.kv)),
                                   tagged(reading::kv_peak, gauge("avg", metrics_.kv, peak)),
                                   tagged(reading::waiting, waiting("{}")),
                                   tagged(reading::waiting_peak, waiting(peak)),
                                   tagged(reading::running, gauge("sum", {metrics_.running})),
                                   tagged(reading::finished, rate(metrics_.finished))};
    if (query_.role != LlmRole::decode) {
      parts.push_back(tagged(reading::prompt, rate("prompt_tokens_total")));
    }
    if (query_.role != LlmRole::prefill) {
      parts.push_back(tagged(reading::generated, rate("generation_tokens_total")));
    }
    if (!query_.selector.empty()) {
      parts.push_back(
          tagged(reading::offered, fmt::format("topk({}, ({}) unless on () ({}))", most_series_offered,
                                               any_name(metrics_.kv, "{}", query_.selector_of_source),
                                               any_name(metrics_.kv, "{}", matchers_))));
    }
    return join(parts, " or ");
  }

  std::string kv_series() const {
    return series_in_promql(fmt::format("{}{}", metrics_.prefixes.front(), metrics_.kv.front()), matchers_);
  }

 private:
  static std::string tagged(std::string_view tag, const std::string& expression) {
    return fmt::format(R"(label_replace({}, "{}", "{}", "", ""))", expression, reading::label, tag);
  }

  static std::string over_range(std::string_view function, Duration range) {
    return fmt::format("{}({{}}[{}])", function, format_duration(range));
  }

  // Each name is asked for by itself: a server may export two of them, which a function would make one
  // series.
  std::string any_name(const Names& names, std::string_view form, const std::string& matchers) const {
    std::vector<std::string> choices;
    for (const std::string_view prefix : metrics_.prefixes) {
      for (const std::string_view name : names) {
        choices.push_back(
            fmt::format(fmt::runtime(form), series_in_promql(fmt::format("{}{}", prefix, name), matchers)));
      }
    }
    return join(choices, " or ");
  }

  /// The ranks of one engine repeat each other, and so do two scrapes.
  std::string gauge(std::string_view over_engines, const Names& names, std::string_view form = "{}") const {
    return fmt::format("{0} by ({1}) (max by ({1}, engine, dp_rank) ({2}))", over_engines, pod_,
                       any_name(names, form, matchers_));
  }

  std::string rate(std::string_view name) const {
    const Duration range =
        query_.scrape_interval ? samples_in_a_range * *query_.scrape_interval : range_for_any_scrape;
    return fmt::format("sum by ({0}) (max by ({0}, engine, dp_rank, finished_reason, is_streaming) ({1}))",
                       pod_, any_name({name}, over_range("irate", range), matchers_));
  }

  // SGLang's decode requests wait for memory in a queue of their own. That also holds those that wait for a
  // prefill server, which more decode replicas would not help, so it counts only while the cache is nearly
  // full.
  std::string waiting(std::string_view form) const {
    std::string own = gauge("sum", {metrics_.waiting}, form);
    if (query_.engine != LlmEngine::sglang || query_.role == LlmRole::prefill) {
      return own;
    }
    return fmt::format("({0} + ({1} and {2} > 0.7) or {0})", own,
                       gauge("sum", {"num_decode_prealloc_queue_reqs"}, form),
                       gauge("avg", metrics_.kv, form));
  }

  const EngineQuery& query_;
  Metrics metrics_;
  std::string matchers_;
  /// The labels that tell a pod.
  std::string pod_;
};

}  // namespace

std::string EngineQuery::promql() const {
  return Writer(*this).all();
}

std::string EngineQuery::kv_series() const {
  return Writer(*this).kv_series();
}

}  // namespace trimtab::config
