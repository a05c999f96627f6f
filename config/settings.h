#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>

#include "config/autoscalers/terms.h"
#include "config/document/problem.h"
#include "core/io/log.h"
#include "core/notation/duration.h"
#include "kube/settings.h"
#include "net/address.h"
#include "query/receiver.h"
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

/// Whether the Lease with the freezes is read. An older installation lacks the right to.
enum class FreezeFollowing : std::uint8_t { if_allowed, always, never };

/// A whole configuration that has passed every check.
struct Settings {
  Duration interval = std::chrono::seconds(15);
  log::Settings log;
  net::ListenAddress listen{"127.0.0.1", 9789};
  net::Compression compression = net::Compression::none;
  query::Sources sources;
  std::vector<query::Receiver> receivers;
  kube::ClusterSettings kubernetes;
  kube::LeaseSettings lease;
  FreezeFollowing freezes = FreezeFollowing::if_allowed;
  std::optional<AutoscalerTerms> autoscalers;
  std::optional<ExternalMetrics> external_metrics;
  rules::Rules rules;
  /// Queries that cannot work. They are faults of their own targets, and keep no other from running.
  Problems broken_queries;

  bool needs_cluster() const {
    return freezes == FreezeFollowing::always || autoscalers || std::ranges::any_of(rules, rules::watches);
  }
};

}  // namespace trimtab::config
