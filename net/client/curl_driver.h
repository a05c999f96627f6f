#pragma once

#include <functional>
#include <memory>
#include <unordered_map>

#include <curl/curl.h>

#include "net/event_loop.h"

namespace trimtab::net {

/// A libcurl multi handle whose sockets and timer are waited for by an event loop.
class CurlDriver {
 public:
  /// `after_progress` runs whenever libcurl has had a turn, outside all of its callbacks.
  CurlDriver(EventLoop& loop, std::function<void()> after_progress);
  ~CurlDriver();
  CurlDriver(const CurlDriver&) = delete;
  CurlDriver& operator=(const CurlDriver&) = delete;

  CURLM* multi() const { return multi_; }

 private:
  struct Socket;

  static int on_socket(CURL* easy, curl_socket_t descriptor, int what, void* self, void* data) noexcept;
  static int on_timer(CURLM* multi, long milliseconds, void* self) noexcept;

  bool watch(curl_socket_t descriptor, int what);
  void wait(const std::shared_ptr<Socket>& socket, int direction);
  void act(curl_socket_t descriptor, int events);

  EventLoop& loop_;
  std::function<void()> after_progress_;
  Timer timer_;
  std::unordered_map<curl_socket_t, std::shared_ptr<Socket>> sockets_;
  CURLM* multi_;
};

}  // namespace trimtab::net
