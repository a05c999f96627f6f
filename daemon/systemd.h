#pragma once

#include <string>
#include <string_view>

#include "exporter/snapshot_store.h"
#include "net/event_loop.h"

namespace trimtab::daemon {

/// Tells systemd how the daemon is, and feeds its watchdog while cycles go on. Without `$NOTIFY_SOCKET` it
/// does nothing. libsystemd's `sd_notify` is not used: it blocks while the socket is full, and needs the
/// variable to stay where plugins would inherit it.
class Systemd {
 public:
  Systemd(net::EventLoop& loop, const exporter::SnapshotStore& snapshots);
  ~Systemd();
  Systemd(const Systemd&) = delete;
  Systemd& operator=(const Systemd&) = delete;

  /// After the start, and after each reload.
  void ready(bool configuration_loaded);
  void reloading() const;
  void stopping() const { send("STOPPING=1"); }

 private:
  void tick();
  void send(std::string_view message) const;

  const exporter::SnapshotStore& snapshots_;
  std::string address_;
  int socket_ = -1;
  /// Zero without a watchdog.
  Duration watchdog_{};
  bool refused_ = false;
  std::string status_;
  net::Timer tick_;
};

}  // namespace trimtab::daemon
