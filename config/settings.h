#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "config/address.h"
#include "core/duration.h"
#include "core/log.h"
#include "rules/rule.h"

namespace trimtab::config {

struct Prometheus {
  /// With any path prefix, and without a closing slash.
  std::string url;
  Duration timeout = std::chrono::seconds(10);
};

struct Kubernetes {
  /// Without one, the pod's service account is used.
  std::optional<std::filesystem::path> kubeconfig;

  bool operator==(const Kubernetes&) const = default;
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
  Prometheus prometheus;
  std::optional<ExternalMetrics> external_metrics;
  rules::Rules rules;
};

}  // namespace trimtab::config
