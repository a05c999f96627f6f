#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "config/settings.h"
#include "core/time.h"
#include "kube/credentials.h"
#include "net/http_client.h"

namespace trimtab::kube {

struct ApiRequest {
  /// With its query string.
  std::string path;
  /// JSON to POST.
  std::optional<std::string> body;
  Duration timeout = std::chrono::seconds(5);
  /// For a watch.
  std::function<void(std::string_view)> on_line;
};

/// Calls the API server. Credentials are read again every half minute and after a 401, so rotated tokens
/// and certificates need no restart.
class Client {
  struct Exchange;

 public:
  /// Dropping it cancels the request. It must not outlive its client.
  using Call = std::shared_ptr<Exchange>;
  /// The body of a 2xx reply, or what went wrong in the API server's words.
  using Callback = std::function<void(const Result<std::string>&)>;

  Client(net::EventLoop& loop, config::Kubernetes settings, Credentials credentials);

  [[nodiscard]] Call send(ApiRequest request, Callback on_done);

 private:
  void attempt(Exchange& exchange);
  void reload_credentials();

  net::HttpClient http_;
  config::Kubernetes settings_;
  std::shared_ptr<const Credentials> credentials_;
  Instant loaded_at_;
};

}  // namespace trimtab::kube
