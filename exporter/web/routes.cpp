#include "exporter/web/routes.h"

#include <span>

#include "exporter/freshness.h"
#include "exporter/web/page_routes.h"
#include "net/server/gzip.h"
#include "net/url.h"
#include "render/explanation.h"
#include "render/json.h"
#include "render/table.h"

namespace trimtab::exporter {
namespace {

constexpr std::string_view targets_path = "/api/v1/targets";

net::Response error_response(unsigned status, std::string_view message) {
  return net::json_response(status, render::error_json(message));
}

net::Response metrics_response(const net::Request& request, const SnapshotStore& snapshots,
                               const ProcessMetrics& metrics) {
  net::Response response =
      snapshots.scrape({200, "text/plain; version=0.0.4; charset=utf-8", metrics.serialize()});
  const bool compresses = snapshots.compression() == net::Compression::gzip && net::accepts_gzip(request);
  return compresses ? net::gzipped(std::move(response)) : std::move(response);
}

net::Response list_response(std::shared_ptr<const rules::Snapshot> snapshot) {
  const net::Response start{.content_type = "application/json", .made_from = snapshot.get()};
  return net::in_pieces(start, [list = render::TargetsJson(std::move(snapshot))](std::string& out) mutable {
    return list.write(out, net::piece_size);
  });
}

net::Response desired_response(const rules::Decision& decision, Instant now) {
  const auto desired = fresh_desired(decision, now);
  return desired ? net::json_response(200, fmt::format(R"({{"desired": {}}})", *desired))
                 : error_response(503, desired.error().message);
}

net::Response notices_response(bool as_text, const SnapshotStore& snapshots, Instant now) {
  const auto notices = render::notices(snapshots.daemon_state(now), *snapshots.snapshot());
  return as_text ? net::text_response(200, render::notices_text(notices))
                 : net::json_response(200, render::notices_json(notices));
}

/// `segments` is what follows `/api/v1/targets`.
net::Response targets_response(std::span<const std::string> segments, bool as_text,
                               const SnapshotStore& snapshots, Instant now) {
  const bool ready = snapshots.ready();
  const auto snapshot = snapshots.snapshot();
  if (segments.empty()) {
    return as_text ? net::text_response(200, render::table(*snapshot)) : list_response(snapshot);
  }
  const bool desired_only = segments.size() == 3 && segments[2] == "desired";
  if (segments.size() != 2 && !desired_only) {
    return error_response(404, "there is no such route");
  }
  const TargetId target{segments[0], segments[1]};
  const rules::Decision* decision = desired_only ? snapshot->find(target) : snapshot->find_any(target);
  if (decision == nullptr) {
    const auto doubt = doubt_of_absence(*snapshot, ready, target.name_space);
    return doubt ? error_response(503, *doubt) : error_response(404, "there is no target " + target.path());
  }
  if (desired_only) {
    return desired_response(*decision, now);
  }
  return as_text ? net::text_response(200, render::explanation(*decision))
                 : net::json_response(200, render::target_json(*decision));
}

}  // namespace

std::optional<net::Response> probe(std::string_view path, const SnapshotStore& snapshots, Instant now) {
  if (path == "/healthz" || path == "/livez") {
    return snapshots.stalled(now) ? net::text_response(503, "the loop has stalled\n")
                                  : net::text_response(200, "ok\n");
  }
  if (path == "/readyz") {
    return snapshots.ready() ? net::text_response(200, "ok\n")
                             : net::text_response(503, "the first cycle has not ended\n");
  }
  return std::nullopt;
}

net::Response route(const net::Request& request, const SnapshotStore& snapshots,
                    const ProcessMetrics& metrics, Instant now) {
  if (!request.only_reads()) {
    return error_response(405, "only GET and HEAD are allowed");
  }
  if (auto response = probe(request.path, snapshots, now)) {
    return std::move(*response);
  }
  if (request.path == "/metrics") {
    return metrics_response(request, snapshots, metrics);
  }
  if (request.path == "/") {
    return page_response(request.query, snapshots, now);
  }
  const bool as_text = net::query_parameter(request.query, "format") == "text";
  if (request.path == "/api/v1/notices") {
    return notices_response(as_text, snapshots, now);
  }
  if (request.path.starts_with(targets_path)) {
    const std::string_view rest = request.path.substr(targets_path.size());
    if (rest.empty() || rest.starts_with('/')) {
      return targets_response(net::path_segments(rest), as_text, snapshots, now);
    }
  }
  return error_response(404, "there is no such route");
}

}  // namespace trimtab::exporter
