#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "exporter/snapshot_store.h"
#include "net/server/http_message.h"
#include "render/page/timeline.h"

namespace trimtab::exporter {

/// The list, or the page of the target that the query string names.
net::Response page_response(std::string_view query, const SnapshotStore& snapshots, Instant now);

/// All that a reader of the page chooses of its charts.
struct ChartRequest {
  /// A copy, which keeps no snapshot in memory while it waits.
  std::shared_ptr<const rules::Decision> decision;
  render::Span span;
};

/// None unless it asks for the charts of a target that is there. `route` answers every other request.
std::optional<ChartRequest> chart_request(const net::Request& request, const SnapshotStore& snapshots);
/// `timeline` is null if it could not even be asked for.
net::Response chart_response(const ChartRequest& request, const render::Timeline* timeline,
                             const SnapshotStore& snapshots);

}  // namespace trimtab::exporter
