#include "query/request.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include <fmt/compile.h>

#include "core/text.h"
#include "net/url.h"

namespace trimtab::query {
namespace {

std::string in_seconds(Duration span) {
  const Duration::rep milliseconds = std::abs(span.count());
  return fmt::format(FMT_COMPILE("{}{}.{:03}"), span.count() < 0 ? "-" : "", milliseconds / 1000,
                     milliseconds % 1000);
}

std::string unix_time(WallTime time) {
  return in_seconds(time.time_since_epoch());
}

std::string path_of(const Prometheus& source, std::string_view endpoint, std::string_view tenant) {
  net::Parameters parameters = source.parameters;
  if (!tenant.empty() && !source.tenant_parameter.empty()) {
    std::erase_if(parameters, [&](const auto& given) { return given.first == source.tenant_parameter; });
    parameters.emplace_back(source.tenant_parameter, tenant);
  }
  return fmt::format(FMT_COMPILE("/api/v1/{}{}{}"), endpoint, parameters.empty() ? "" : "?",
                     net::encode_parameters(parameters));
}

Question question(const Prometheus& source, std::string_view endpoint, const Inquiry& inquiry,
                  std::string_view times, Duration timeout, std::size_t limit_for_tenant) {
  const bool is_told = !source.tenant_parameter.empty() || !source.tenant_header.empty();
  return {path_of(source, endpoint, inquiry.tenant),
          fmt::format(FMT_COMPILE("query={}&{}&timeout={}"), percent_encode(inquiry.promql), times,
                      in_seconds(timeout)),
          timeout, std::min(inquiry.size_limit, inquiry.tenant.empty() ? largest_reply : limit_for_tenant),
          std::string(is_told ? inquiry.tenant : "")};
}

}  // namespace

std::optional<std::size_t> Steps::step_at(double unix_time) const {
  const double step = std::round((unix_time - to_seconds(first.time_since_epoch())) / to_seconds(interval));
  return step >= 0 && step < count ? std::optional(static_cast<std::size_t>(step)) : std::nullopt;
}

Question instant_question(const Prometheus& source, const Inquiry& inquiry, WallTime time) {
  return question(source, "query", inquiry, "time=" + unix_time(time), source.timeout,
                  largest_reply_to_tenant);
}

// As a float, a step could lose a millisecond in Prometheus's conversion, and then drift.
Question range_question(const Prometheus& source, const Inquiry& inquiry, const Steps& steps,
                        Duration timeout) {
  return question(
      source, "query_range", inquiry,
      fmt::format("start={}&end={}&step={}ms", unix_time(steps.first),
                  unix_time(steps.first + ((steps.count - 1) * steps.interval)), steps.interval.count()),
      timeout, largest_range_to_tenant);
}

}  // namespace trimtab::query
