#include "net/client/curl_driver.h"

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>

namespace trimtab::net {
namespace {

using Descriptor = boost::asio::posix::stream_descriptor;

/// libcurl's default shrinks with the number of transfers, and would close them between cycles.
constexpr long idle_connections = 64;

CURLM* make_multi() {
  static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  return initialised == CURLE_OK ? curl_multi_init() : nullptr;
}

}  // namespace

/// Waits belong to this object and not to the descriptor's number, which can be reused at once.
struct CurlDriver::Socket {
  explicit Socket(EventLoop& loop) : descriptor(loop.context()) {}
  // libcurl owns the descriptor, and closes it.
  ~Socket() { descriptor.release(); }
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;

  Descriptor descriptor;
  /// Both are sets of CURL_POLL_IN and CURL_POLL_OUT.
  int wanted = 0;
  int waiting = 0;
};

CurlDriver::CurlDriver(EventLoop& loop, std::function<void()> after_progress)
    : loop_(loop), after_progress_(std::move(after_progress)), timer_(loop), multi_(make_multi()) {
  curl_multi_setopt(multi_, CURLMOPT_SOCKETFUNCTION, on_socket);
  curl_multi_setopt(multi_, CURLMOPT_SOCKETDATA, this);
  curl_multi_setopt(multi_, CURLMOPT_TIMERFUNCTION, on_timer);
  curl_multi_setopt(multi_, CURLMOPT_TIMERDATA, this);
  curl_multi_setopt(multi_, CURLMOPT_MAXCONNECTS, idle_connections);
}

CurlDriver::~CurlDriver() {
  curl_multi_cleanup(multi_);
}

// NOLINTNEXTLINE(bugprone-exception-escape): out of memory, ending is better than unwinding through libcurl.
int CurlDriver::on_socket(CURL* /*easy*/, curl_socket_t descriptor, int what, void* self,
                          void* /*data*/) noexcept {
  auto& driver = *static_cast<CurlDriver*>(self);
  // Returning -1 would abort every transfer. One whose socket cannot be watched runs into its timeout.
  if (what == CURL_POLL_REMOVE || !driver.watch(descriptor, what)) {
    driver.sockets_.erase(descriptor);
  }
  return 0;
}

int CurlDriver::on_timer(CURLM* /*multi*/, long milliseconds, void* self) noexcept {
  auto& driver = *static_cast<CurlDriver*>(self);
  if (milliseconds < 0) {
    driver.timer_.cancel();
  } else {
    driver.timer_.start(Duration(milliseconds), [&driver] { driver.act(CURL_SOCKET_TIMEOUT, 0); });
  }
  return 0;
}

bool CurlDriver::watch(curl_socket_t descriptor, int what) {
  std::shared_ptr<Socket>& socket = sockets_[descriptor];
  if (!socket) {
    socket = std::make_shared<Socket>(loop_);
    boost::system::error_code error;
    if (socket->descriptor.assign(descriptor, error)) {
      return false;
    }
  }
  socket->wanted = what;
  wait(socket, CURL_POLL_IN);
  wait(socket, CURL_POLL_OUT);
  return true;
}

void CurlDriver::wait(const std::shared_ptr<Socket>& socket, int direction) {
  if ((socket->wanted & direction) == 0 || (socket->waiting & direction) != 0) {
    return;
  }
  socket->waiting |= direction;
  const bool reading = direction == CURL_POLL_IN;
  const curl_socket_t descriptor = socket->descriptor.native_handle();
  auto on_ready = [=, this, weak = std::weak_ptr(socket)](boost::system::error_code /*error*/) {
    // No strong reference may be held while libcurl acts: the descriptor has to be released before
    // libcurl closes it.
    if (const auto ready = weak.lock()) {
      ready->waiting &= ~direction;
    } else {
      return;
    }
    act(descriptor, reading ? CURL_CSELECT_IN : CURL_CSELECT_OUT);
    if (const auto still_open = weak.lock()) {
      wait(still_open, direction);
    }
  };
  socket->descriptor.async_wait(reading ? Descriptor::wait_read : Descriptor::wait_write,
                                std::move(on_ready));
}

void CurlDriver::act(curl_socket_t descriptor, int events) {
  int running = 0;
  curl_multi_socket_action(multi_, descriptor, events, &running);
  after_progress_();
}

}  // namespace trimtab::net
