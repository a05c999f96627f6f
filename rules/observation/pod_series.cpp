#include "rules/observation/pod_series.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <string_view>

#include <fmt/core.h>

#include "core/text.h"

namespace trimtab::rules {
namespace {

struct Usage {
  double used = 0;
  double requested = 0;
};

/// None unless each container that counts has a series.
tl::expected<std::optional<Usage>, Fault> usage_of(const ReadyPod& pod, std::span<const Answer::Text> series,
                                                   const Resource& resource) {
  std::optional<Usage> usage;
  for (const ContainerRequests& container : *pod.containers) {
    if (resource.container && container.name != *resource.container) {
      continue;
    }
    const double request = resource.kind == Resource::Kind::cpu ? container.cpu : container.memory;
    if (resource.as_share_of_requests && request <= 0) {
      return make_fault(
          FaultKind::query_error,
          fmt::format("the container {} of the pod {} has no {} request, which `utilization` needs",
                      quote(container.name), quote(pod.name), name(resource.kind)));
    }
    const auto own = std::ranges::find(series, container.name, &Answer::Text::text);
    if (own == series.end()) {
      return std::nullopt;
    }
    const Usage so_far = usage.value_or(Usage());
    usage = {so_far.used + own->value, so_far.requested + request};
  }
  return usage;
}

std::optional<Usage> reduced(std::span<const double> values, const Query& query) {
  if (values.empty()) {
    return std::nullopt;
  }
  return Usage{query.screen.reduce == breaker::Reduce::max
                   ? std::ranges::max(values)
                   : std::accumulate(values.begin(), values.end(), 0.0)};
}

}  // namespace

tl::expected<PodSeries, Fault> series_of_pods(const Answer& answer, const Query& query,
                                              const std::string& name_space, std::span<const ReadyPod> pods,
                                              WallTime now) {
  PodSeries series;
  double requested = 0;
  TargetId key{name_space};
  for (const ReadyPod& pod : pods) {
    key.name = pod.name;
    const auto usage = query.resource ? usage_of(pod, answer.texts_for(key), *query.resource)
                                      : reduced(answer.values_for(key), query);
    if (!usage) {
      return tl::unexpected(usage.error());
    }
    if (*usage && pod.since <= now) {
      series.values.push_back((*usage)->used);
      series.ready_for.push_back(now - pod.since);
      requested += (*usage)->requested;
    }
  }
  if (query.resource && query.resource->as_share_of_requests) {
    for (double& value : series.values) {
      value /= requested / static_cast<double>(series.values.size());
    }
  }
  return series;
}

PodSeries series_of_named_pods(std::span<const Answer::Text> series, std::span<const ReadyPod> pods,
                               WallTime now) {
  std::map<std::string_view, double> by_name;
  for (const auto& [pod, value] : series) {
    by_name[pod] += value;
  }
  PodSeries found;
  for (const ReadyPod& pod : pods) {
    if (const auto own = by_name.find(pod.name); own != by_name.end() && pod.since <= now) {
      found.values.push_back(own->second);
      found.ready_for.push_back(now - pod.since);
    }
  }
  return found;
}

}  // namespace trimtab::rules
