#pragma once

#include <filesystem>
#include <optional>
#include <string>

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

}  // namespace trimtab::kube
