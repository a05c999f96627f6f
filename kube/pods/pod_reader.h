#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "rules/observation/pods.h"

namespace trimtab::kube {

class JsonView;

/// A Kubernetes quantity, such as `250m`, `1.5Gi` or `1e3`.
std::optional<double> parse_quantity(std::string_view text);

/// What is kept of a pod that serves a workload.
struct PodFacts {
  rules::PodOwner owner;
  WallTime ready_since;
  std::vector<rules::ContainerRequests> containers;
};

/// None unless the pod is ready, is not being deleted, and has a controller.
std::optional<PodFacts> read_pod(const JsonView& pod);

}  // namespace trimtab::kube
