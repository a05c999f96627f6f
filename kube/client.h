#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/notation/duration.h"
#include "core/time.h"
#include "kube/auth/login.h"
#include "kube/settings.h"
#include "net/client/http_client.h"

namespace trimtab::kube {

struct ApiRequest {
  /// With its query string.
  std::string path;
  /// If empty, it is POST with a body and GET without.
  std::string method;
  std::string_view content_type = "application/json";
  std::optional<std::string> body;
  /// The wait for credentials included.
  Duration timeout = std::chrono::seconds(5);
  /// The default is above the largest object that etcd stores.
  std::size_t size_limit = 8 * mebibyte;
  /// For a watch.
  std::function<void(std::string_view)> on_line;
  std::function<void()> on_open;
};

/// Its message is in the API server's words, where there are any.
struct ApiError : Error {
  /// 0 if there was no reply.
  int status = 0;
  Duration retry_after{};
};

/// The body of a 2xx reply.
using ApiReply = tl::expected<std::string, ApiError>;

/// Calls the API server. After a 401 it tries once more with fresh credentials, so rotation needs no restart.
class Client {
  struct Exchange;

 public:
  /// Dropping it cancels the request. It must not outlive its client.
  using Call = std::shared_ptr<Exchange>;
  using Callback = std::function<void(const ApiReply&)>;

  Client(net::EventLoop& loop, ClusterSettings settings);

  /// `on_done` runs once, and never before this returns.
  [[nodiscard]] Call send(ApiRequest request, Callback on_done);
  std::string own_namespace() { return login_.name_space(); }
  const net::EventLoop& loop() const { return loop_; }

 private:
  void attempt(Exchange& exchange);
  void transmit(Exchange& exchange, const std::shared_ptr<const Credentials>& credentials, Duration timeout);

  net::EventLoop& loop_;
  net::HttpClient http_;
  Login login_;
};

}  // namespace trimtab::kube
