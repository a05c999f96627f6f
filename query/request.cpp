#include "query/request.h"

#include "net/url.h"

namespace trimtab::query {
namespace {

std::string unix_time(WallTime time) {
  return fmt::format("{:.3f}", to_seconds(time.time_since_epoch()));
}

net::ClientRequest request(const config::Prometheus& source, std::string_view path, std::string_view promql,
                           std::string_view times) {
  return {.url = fmt::format("{}/api/v1/{}", source.url, path),
          .headers = {"Accept: application/json"},
          .body = fmt::format("query={}&{}&timeout={:.3f}", net::percent_encode(promql), times,
                              to_seconds(source.timeout)),
          .timeout = source.timeout,
          .size_limit = largest_reply};
}

}  // namespace

net::ClientRequest instant_request(const config::Prometheus& source, std::string_view promql, WallTime time) {
  return request(source, "query", promql, "time=" + unix_time(time));
}

// As a float, a step could lose a millisecond in Prometheus's conversion, and then drift.
net::ClientRequest range_request(const config::Prometheus& source, std::string_view promql,
                                 const Steps& steps) {
  return request(
      source, "query_range", promql,
      fmt::format("start={}&end={}&step={}ms", unix_time(steps.first),
                  unix_time(steps.first + ((steps.count - 1) * steps.interval)), steps.interval.count()));
}

}  // namespace trimtab::query
