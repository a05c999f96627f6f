#pragma once

#include <filesystem>
#include <optional>

#include "config/document/problem.h"
#include "core/duration.h"
#include "core/log.h"
#include "kube/settings.h"
#include "net/address.h"
#include "query/source.h"
#include "rules/policy/rule.h"

namespace trimtab::config {

struct ExternalMetrics {
  net::ListenAddress listen;
  std::filesystem::path cert_file;
  std::filesystem::path key_file;
  /// The cluster that vouches for callers.
  kube::ClusterSettings cluster;

  bool operator==(const ExternalMetrics&) const = default;
};

/// A whole configuration that has passed every check.
struct Settings {
  Duration interval = std::chrono::seconds(15);
  log::Settings log;
  net::ListenAddress listen{"127.0.0.1", 9789};
  net::Compression compression = net::Compression::none;
  query::Sources sources;
  kube::ClusterSettings kubernetes;
  kube::LeaseSettings lease;
  std::optional<ExternalMetrics> external_metrics;
  rules::Rules rules;
  /// Queries that cannot work. They are faults of their own targets, and keep no other from running.
  Problems broken_queries;
};

}  // namespace trimtab::config
