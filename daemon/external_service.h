#pragma once

#include <string>

#include "config/settings.h"
#include "exporter/external/external_api.h"
#include "exporter/metrics/process_metrics.h"
#include "kube/access/access_reviewer.h"
#include "kube/watch/config_map_watch.h"
#include "net/file_watch.h"
#include "net/server/http_server.h"

namespace trimtab::daemon {

/// The external metrics API with all that it needs, on a thread of its own: neither a cycle nor a large
/// scrape delays an HPA.
class ExternalService {
 public:
  /// Everything that can fail, so that a reload can be refused before anything has changed.
  struct Parts {
    config::ExternalMetrics settings;
    net::Listener listener;
    net::ServerIdentity identity;
    std::string identity_stamp;
  };

  static Result<Parts> prepare(const config::ExternalMetrics& settings, net::Listener listener);

  ExternalService(Parts parts, const exporter::SnapshotStore& snapshots, exporter::ProcessMetrics& metrics);

  const config::ExternalMetrics& settings() const { return settings_; }

 private:
  void handle(const net::Request& request, net::Responder respond);
  void take_authentication(const Labels& data);
  void reload_identity();

  config::ExternalMetrics settings_;
  exporter::ProcessMetrics& metrics_;
  net::EventLoop loop_;
  kube::Client cluster_;
  kube::AccessReviewer reviewer_;
  exporter::ExternalApi api_;
  kube::ConfigMapWatch authentication_;
  net::HttpServer server_;
  net::FileWatch identity_watch_;
  net::LoopThread thread_;
};

}  // namespace trimtab::daemon
