#include "kube/pods/pod_reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "core/number.h"
#include "kube/json_view.h"

namespace trimtab::kube {
namespace {

constexpr auto suffixes = std::to_array<std::pair<std::string_view, double>>({{"", 1},
                                                                              {"n", 1e-9},
                                                                              {"u", 1e-6},
                                                                              {"m", 1e-3},
                                                                              {"k", 1e3},
                                                                              {"M", 1e6},
                                                                              {"G", 1e9},
                                                                              {"T", 1e12},
                                                                              {"P", 1e15},
                                                                              {"E", 1e18},
                                                                              {"Ki", 0x1p10},
                                                                              {"Mi", 0x1p20},
                                                                              {"Gi", 0x1p30},
                                                                              {"Ti", 0x1p40},
                                                                              {"Pi", 0x1p50},
                                                                              {"Ei", 0x1p60}});

/// A Deployment or a Rollout names each of its ReplicaSets after itself and the hash of the template, so
/// those need no watch.
void look_past_replica_set(const JsonView& labels, rules::PodOwner& owner) {
  for (const auto& [label, kind] :
       {std::pair("rollouts-pod-template-hash", rules::Kind{"argoproj.io", "Rollout"}),
        std::pair("pod-template-hash", rules::Kind{"apps", "Deployment"})}) {
    if (const std::string ending = '-' + labels[label].string();
        ending.size() > 1 && owner.name.ends_with(ending)) {
      owner.name.resize(owner.name.size() - ending.size());
      owner.kind = kind;
      return;
    }
  }
}

std::optional<rules::PodOwner> owner_of(const JsonView& metadata) {
  const std::string name_space = metadata["namespace"].string();
  if (const JsonView set = metadata["labels"]["leaderworkerset.sigs.k8s.io/name"]; set.exists()) {
    return rules::PodOwner{name_space, {"leaderworkerset.x-k8s.io", "LeaderWorkerSet"}, set.string()};
  }
  std::optional<rules::PodOwner> owner;
  metadata["ownerReferences"].for_each_item([&](const JsonView& reference) {
    if (reference["controller"].flag() == true) {
      const std::string version = reference["apiVersion"].string();
      const std::size_t slash = version.find('/');
      owner = {name_space,
               {slash == std::string::npos ? "" : version.substr(0, slash), reference["kind"].string()},
               reference["name"].string()};
    }
  });
  if (owner && owner->kind == rules::Kind{"apps", "ReplicaSet"}) {
    look_past_replica_set(metadata["labels"], *owner);
  }
  return owner;
}

/// As for an HPA, an init container counts if it goes on running.
std::vector<rules::ContainerRequests> containers_of(const JsonView& spec) {
  std::vector<rules::ContainerRequests> containers;
  const auto add = [&](const JsonView& container) {
    const JsonView requests = container["resources"]["requests"];
    containers.push_back({container["name"].string(), parse_quantity(requests["cpu"].text()).value_or(0),
                          parse_quantity(requests["memory"].text()).value_or(0)});
  };
  spec["containers"].for_each_item(add);
  spec["initContainers"].for_each_item([&](const JsonView& container) {
    if (container["restartPolicy"].text() == "Always") {
      add(container);
    }
  });
  return containers;
}

}  // namespace

std::optional<double> parse_quantity(std::string_view text) {
  const std::optional<double> number = take_number<double>(text);
  const auto* suffix = std::ranges::find(suffixes, text, &decltype(suffixes)::value_type::first);
  if (!number || !std::isfinite(*number) || suffix == suffixes.end()) {
    return std::nullopt;
  }
  // A product with 0.001 would not be the nearest number to 0.7.
  return suffix->second < 1 ? *number / std::round(1 / suffix->second) : *number * suffix->second;
}

std::optional<PodFacts> read_pod(const JsonView& pod) {
  const JsonView metadata = pod["metadata"];
  const JsonView ready = pod["status"]["conditions"].item_with("type", "Ready");
  auto owner = owner_of(metadata);
  if (!owner || metadata["deletionTimestamp"].exists() || ready["status"].text() != "True") {
    return std::nullopt;
  }
  const JsonView since =
      ready["lastTransitionTime"].exists() ? ready["lastTransitionTime"] : metadata["creationTimestamp"];
  return PodFacts{std::move(*owner), parse_rfc3339(since.text()).value_or(WallTime()),
                  containers_of(pod["spec"])};
}

}  // namespace trimtab::kube
