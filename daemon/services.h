#pragma once

#include <memory>
#include <optional>

#include "config/settings.h"
#include "exporter/metrics/process_metrics.h"
#include "exporter/snapshot_store.h"
#include "net/server/listener.h"

namespace trimtab::daemon {

class ExternalService;

/// The daemon's two ports.
class Services {
 public:
  Services(const exporter::SnapshotStore& snapshots, exporter::ProcessMetrics& metrics);
  ~Services();

  /// Restarts only a service whose settings differ. On an error nothing has changed.
  Result<void> configure(const config::Settings& settings);

 private:
  class PlainService;

  struct Port {
    net::ListenAddress configured;
    net::Listener listener;
  };

  static Result<net::Listener> listen(const net::ListenAddress& address, const std::optional<Port>& present);

  const exporter::SnapshotStore& snapshots_;
  exporter::ProcessMetrics& metrics_;
  std::optional<Port> plain_port_;
  std::optional<Port> external_port_;
  std::unique_ptr<PlainService> plain_;
  std::unique_ptr<ExternalService> external_;
};

}  // namespace trimtab::daemon
