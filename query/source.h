#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/notation/duration.h"
#include "net/compression.h"
#include "net/credentials/access.h"

namespace trimtab::query {

struct Prometheus {
  /// In the order in which they are tried. Each has any path prefix, and no closing slash.
  std::vector<std::string> urls;
  Duration timeout = std::chrono::seconds(10);
  /// Queries under way at a time.
  std::size_t max_concurrency = 256;
  /// How far the `Date` of a reply may be from this machine's clock. Absent if it is not checked.
  std::optional<Duration> max_clock_skew = std::chrono::seconds(10);
  net::Compression compression = net::Compression::none;
  net::Access access;
  net::Parameters parameters;
  /// How often its samples are renewed.
  std::optional<Duration> scrape_interval;
  /// Label matchers for the queries that Trimtab writes itself.
  std::string selector;
  /// A warning that contains one of these is no fault.
  std::vector<std::string> ignored_warnings;
  /// Each is empty, or names what tells the source the namespace of an Autoscaler's query.
  std::string tenant_parameter;
  std::string tenant_header;

  /// A query that takes longer than this is slow.
  Duration patience() const { return timeout / 10; }
  bool operator==(const Prometheus&) const = default;
};

/// By name. `[prometheus]` has the empty one.
using Sources = std::map<std::string, Prometheus, std::less<>>;

inline std::string key_of_source(const std::string& name) {
  return name.empty() ? "prometheus" : "source." + name;
}

}  // namespace trimtab::query
