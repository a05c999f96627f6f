#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace trimtab::kube {

struct ClusterSettings {
  /// Without one, the pod's service account is used.
  std::optional<std::filesystem::path> kubeconfig;

  bool operator==(const ClusterSettings&) const = default;
};

/// What the instances that share it elect their one writer by.
struct LeaseSettings {
  std::string name = "trimtab";
  /// Otherwise that of the credentials.
  std::optional<std::string> name_space;

  bool operator==(const LeaseSettings&) const = default;
};

/// Which Autoscalers an instance serves.
struct AutoscalerScope {
  /// None means all.
  std::vector<std::string> namespaces;
  std::string selector;

  bool operator==(const AutoscalerScope&) const = default;
};

}  // namespace trimtab::kube
