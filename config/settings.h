#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "config/address.h"
#include "core/duration.h"
#include "core/log.h"
#include "rules/policy/policy.h"

namespace trimtab::config {

/// A path is empty where there is no such file.
struct BasicAuth {
  std::string username;
  std::filesystem::path username_file;
  std::filesystem::path password_file;
};

struct ClientTls {
  std::filesystem::path ca_file;
  std::filesystem::path cert_file;
  std::filesystem::path key_file;
  std::string server_name;
  bool verify = true;
};

struct Prometheus {
  /// In the order in which they are tried. Each has any path prefix, and no closing slash.
  std::vector<std::string> urls;
  Duration timeout = std::chrono::seconds(10);
  /// Each as `Name: value`.
  std::vector<std::string> headers;
  std::vector<std::pair<std::string, std::string>> parameters;
  std::filesystem::path bearer_token_file;
  std::optional<BasicAuth> basic_auth;
  ClientTls tls;
};

/// By name. `[prometheus]` has the empty one.
using Sources = std::map<std::string, Prometheus, std::less<>>;

inline std::string key_of_source(const std::string& name) {
  return name.empty() ? "prometheus" : "source." + name;
}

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
