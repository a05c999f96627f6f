#include "daemon/services.h"

#include "core/io/clock.h"
#include "core/io/log.h"
#include "daemon/external_service.h"
#include "daemon/page/timeline_loader.h"
#include "exporter/web/routes.h"

namespace trimtab::daemon {

class Services::PlainService {
 public:
  PlainService(net::Listener listener, const exporter::SnapshotStore& snapshots,
               const exporter::ProcessMetrics& metrics, const query::Sources& sources)
      : snapshots_(snapshots),
        metrics_(metrics),
        server_(loop_, std::move(listener), std::bind_front(&PlainService::answer, this)),
        timelines_(loop_, snapshots, sources),
        thread_(loop_) {}

  void configure(const query::Sources& sources) { timelines_.configure(sources); }

 private:
  void answer(const net::Request& request, const net::Responder& respond) {
    if (const auto chart = exporter::chart_request(request, snapshots_)) {
      timelines_.load(*chart, [this, chart, respond](const render::Timeline* timeline) {
        respond(exporter::chart_response(*chart, timeline, snapshots_));
      });
    } else {
      respond(exporter::route(request, snapshots_, metrics_, steady_now()));
    }
  }

  const exporter::SnapshotStore& snapshots_;
  const exporter::ProcessMetrics& metrics_;
  net::EventLoop loop_;
  net::HttpServer server_;
  TimelineLoader timelines_;
  net::LoopThread thread_;
};

Services::Services(const exporter::SnapshotStore& snapshots, exporter::ProcessMetrics& metrics)
    : snapshots_(snapshots), metrics_(metrics) {}

Services::~Services() = default;

Result<net::Listener> Services::listen(const net::ListenAddress& address,
                                       const std::optional<Port>& present) {
  return present && present->configured == address ? present->listener : net::Listener::open(address);
}

Result<void> Services::configure(const config::Settings& settings) {
  const auto listener = listen(settings.listen, plain_port_);
  if (!listener) {
    return fail("server.listen: {}", listener.error().message);
  }
  const auto& external = settings.external_metrics;
  if (!external) {
    external_.reset();
    external_port_.reset();
  } else if (!external_ || external_->settings() != *external) {
    auto parts = listen(external->listen, external_port_)
                     .and_then(std::bind_front(ExternalService::prepare, *external));
    if (!parts) {
      return fail("external_metrics: {}", parts.error().message);
    }
    external_.reset();
    external_port_ = {external->listen, parts->listener};
    log::info("serving external metrics on https://{}", parts->listener.address().text());
    external_ = std::make_unique<ExternalService>(std::move(*parts), snapshots_, metrics_);
  }
  if (!plain_port_ || plain_port_->configured != settings.listen) {
    plain_port_ = {settings.listen, *listener};
    plain_ = std::make_unique<PlainService>(*listener, snapshots_, metrics_, settings.sources);
    log::info("serving gauges on http://{}", listener->address().text());
  } else {
    plain_->configure(settings.sources);
  }
  return {};
}

}  // namespace trimtab::daemon
