#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "config/address.h"
#include "core/duration.h"
#include "core/log.h"
#include "rules/policy.h"

namespace trimtab::config {

struct Prometheus {
  /// With any path prefix, and without a closing slash.
  std::string url;
  Duration timeout = std::chrono::seconds(10);
};

/// By name. `[prometheus]` has the empty one.
using Sources = std::map<std::string, Prometheus, std::less<>>;

struct Kubernetes {
  /// Without one, the pod's service account is used.
  std::optional<std::filesystem::path> kubeconfig;

  bool operator==(const Kubernetes&) const = default;
};

/// What the instances that share it elect their one writer by.
struct Lease {
  std::string name = "trimtab";
  /// Otherwise that of the credentials.
  std::optional<std::string> name_space;

  bool operator==(const Lease&) const = default;
};

struct ExternalMetrics {
  ListenAddress listen;
  std::filesystem::path cert_file;
  std::filesystem::path key_file;
  /// The cluster that vouches for callers.
  Kubernetes cluster;

  bool operator==(const ExternalMetrics&) const = default;
};

/// A whole configuration that has passed every check.
struct Settings {
  Duration interval = std::chrono::seconds(15);
  log::Settings log;
  ListenAddress listen{"127.0.0.1", 9789};
  Sources sources;
  Kubernetes kubernetes;
  Lease lease;
  std::optional<ExternalMetrics> external_metrics;
  rules::Policy policy;
};

}  // namespace trimtab::config
