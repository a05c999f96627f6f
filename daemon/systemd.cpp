#include "daemon/systemd.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/io/clock.h"
#include "core/text.h"
#include "net/environment.h"

namespace trimtab::daemon {
namespace {

constexpr Duration longest_tick(1000);

/// Takes it away, so that a plugin cannot speak for the daemon.
std::string take_variable(const char* name) {
  std::string text = net::process_environment(name);
  ::unsetenv(name);
  return text;
}

Duration watchdog_period() {
  const std::string owner = take_variable("WATCHDOG_PID");
  const std::chrono::microseconds period(std::strtoll(take_variable("WATCHDOG_USEC").c_str(), nullptr, 10));
  return owner.empty() || owner == std::to_string(::getpid()) ? std::chrono::ceil<Duration>(period)
                                                              : Duration::zero();
}

std::string status_of(const exporter::SnapshotStore& snapshots) {
  if (!snapshots.ready()) {
    return "waiting for the first cycle";
  }
  const auto snapshot = snapshots.snapshot();
  const auto held = std::ranges::count_if(
      snapshot->decisions, [](const auto& decision) { return decision->breaker != breaker::State::closed; });
  return fmt::format("{}, {} with bad data", count_of(snapshot->decisions.size(), "target"), held);
}

}  // namespace

Systemd::Systemd(net::EventLoop& loop, const exporter::SnapshotStore& snapshots)
    : snapshots_(snapshots),
      address_(take_variable("NOTIFY_SOCKET")),
      watchdog_(watchdog_period()),
      tick_(loop) {
  if ((address_.starts_with('/') || address_.starts_with('@')) &&
      address_.size() <= sizeof(sockaddr_un::sun_path)) {
    std::ranges::replace(address_.begin(), address_.begin() + 1, '@', '\0');
    socket_ = ::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  }
}

Systemd::~Systemd() {
  if (socket_ >= 0) {
    ::close(socket_);
  }
}

void Systemd::ready(bool configuration_loaded) {
  refused_ = !configuration_loaded;
  if (socket_ >= 0) {
    send("READY=1");
    tick();
  }
}

void Systemd::reloading() const {
  send(fmt::format("RELOADING=1\nMONOTONIC_USEC={}", std::chrono::floor<std::chrono::microseconds>(
                                                         std::chrono::steady_clock::now().time_since_epoch())
                                                         .count()));
}

void Systemd::tick() {
  const std::string status = status_of(snapshots_) + (refused_ ? "; the last configuration was refused" : "");
  if (std::exchange(status_, status) != status) {
    send("STATUS=" + status);
  }
  const bool is_watched = watchdog_ > Duration::zero();
  if (is_watched && !snapshots_.stalled(steady_now())) {
    send("WATCHDOG=1");
  }
  tick_.start(is_watched ? std::clamp(watchdog_ / 3, Duration(1), longest_tick) : longest_tick,
              [this] { tick(); });
}

void Systemd::send(std::string_view message) const {
  if (socket_ >= 0) {
    sockaddr_un address{.sun_family = AF_UNIX};
    std::ranges::copy(address_, std::begin(address.sun_path));
    ::sendto(socket_, message.data(), message.size(), MSG_NOSIGNAL,
             reinterpret_cast<const sockaddr*>(&address),
             static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + address_.size()));
  }
}

}  // namespace trimtab::daemon
