#pragma once

#include <optional>
#include <string_view>

#include "exporter/metrics/process_metrics.h"
#include "exporter/snapshot_store.h"
#include "net/server/http_message.h"

namespace trimtab::exporter {

/// Answers a request to `server.listen`.
net::Response route(const net::Request& request, const SnapshotStore& snapshots,
                    const ProcessMetrics& metrics, Instant now);

/// The answer to a probe, if `path` is one. Both ports have them.
std::optional<net::Response> probe(std::string_view path, const SnapshotStore& snapshots, Instant now);

}  // namespace trimtab::exporter
