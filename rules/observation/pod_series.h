#pragma once

#include <span>
#include <string>
#include <vector>

#include "rules/observation/answer.h"
#include "rules/observation/pods.h"

namespace trimtab::rules {

/// One value for each of a workload's ready pods that has a series.
struct PodSeries {
  std::vector<double> values;
  /// In the same order.
  std::vector<Duration> ready_for;
};

/// For a query whose series are joined by pod. For a resource's utilization, the values are shares of the
/// pods' mean request.
tl::expected<PodSeries, Fault> series_of_pods(const Answer& answer, const Query& query,
                                              const std::string& name_space, std::span<const ReadyPod> pods,
                                              WallTime now);

/// For a query that is joined by workload, and whose series have their pods' names as texts.
PodSeries series_of_named_pods(std::span<const Answer::Text> series, std::span<const ReadyPod> pods,
                               WallTime now);

}  // namespace trimtab::rules
