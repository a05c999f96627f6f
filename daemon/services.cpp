#include "daemon/services.h"

#include "core/clock.h"
#include "core/log.h"
#include "daemon/external_service.h"
#include "exporter/web/routes.h"

namespace trimtab::daemon {

class Services::PlainService {
 public:
  PlainService(net::Listener listener, const exporter::SnapshotStore& snapshots,
               const exporter::ProcessMetrics& metrics)
      : server_(loop_, std::move(listener),
                [&snapshots, &metrics](const net::Request& request, const net::Responder& respond) {
                  respond(exporter::route(request, snapshots, metrics, steady_now()));
                }),
        thread_(loop_) {}

 private:
  net::EventLoop loop_;
  net::HttpServer server_;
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
    plain_ = std::make_unique<PlainService>(*listener, snapshots_, metrics_);
    log::info("serving gauges on http://{}", listener->address().text());
  }
  return {};
}

}  // namespace trimtab::daemon
