#include "query/request.h"

#include <utility>

#include "core/text.h"

namespace trimtab::query {
namespace {

std::string unix_time(WallTime time) {
  return fmt::format("{:.3f}", to_seconds(time.time_since_epoch()));
}

Question question(const Prometheus& source, std::string_view endpoint, std::string_view promql,
                  std::string_view times, Duration timeout) {
  std::string path = fmt::format("/api/v1/{}", endpoint);
  char separator = '?';
  for (const auto& [name, value] : source.parameters) {
    path +=
        fmt::format("{}{}={}", std::exchange(separator, '&'), percent_encode(name), percent_encode(value));
  }
  return {path, fmt::format("query={}&{}&timeout={:.3f}", percent_encode(promql), times, to_seconds(timeout)),
          timeout};
}

}  // namespace

Question instant_question(const Prometheus& source, std::string_view promql, WallTime time) {
  return question(source, "query", promql, "time=" + unix_time(time), source.timeout);
}

// As a float, a step could lose a millisecond in Prometheus's conversion, and then drift.
Question range_question(const Prometheus& source, std::string_view promql, const Steps& steps,
                        Duration timeout) {
  return question(
      source, "query_range", promql,
      fmt::format("start={}&end={}&step={}ms", unix_time(steps.first),
                  unix_time(steps.first + ((steps.count - 1) * steps.interval)), steps.interval.count()),
      timeout);
}

}  // namespace trimtab::query
