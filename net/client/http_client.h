#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/io/file.h"
#include "core/notation/duration.h"
#include "core/result.h"
#include "core/time.h"
#include "net/client/proxy.h"
#include "net/compression.h"
#include "net/event_loop.h"
#include "net/url.h"

namespace trimtab::net {

/// PEM texts. An empty one is not used.
struct ClientTls {
  /// If set, it replaces the system's authorities.
  std::string authority;
  std::string certificate;
  std::string key;
  bool verify_server = true;
  /// If set, the server's certificate has to be for this, and not for the URL's host.
  std::string server_name;

  bool operator==(const ClientTls&) const = default;
};

/// May take what it can use out of a body that is still arriving. It is not called again once it has given
/// false, and it may not start or drop a request.
using BodyReader = std::function<bool(std::string& body)>;

struct ClientRequest {
  std::string url;
  /// Each as `Name: value`.
  std::vector<std::string> headers;
  /// If empty, it is POST with a body and GET without.
  std::string method;
  /// A user and a password.
  std::optional<std::pair<std::string, std::string>> basic_auth;
  std::optional<std::string> body;
  Duration timeout = std::chrono::seconds(10);
  /// Of the reply's body or, with `on_line`, of one line.
  std::size_t size_limit = mebibyte;
  /// That the reply may come in. `size_limit` is of what it unpacks to.
  Compression compression = Compression::none;
  /// It changes nothing, so it does no harm if the server gets it twice.
  bool is_repeatable = false;
  /// For a 200 reply that is large. What it takes out still counts towards `size_limit`.
  BodyReader read_early;
  std::shared_ptr<const ClientTls> tls;
  /// Null for none, whatever the environment says.
  std::shared_ptr<const Proxy> proxy;
  /// Takes each line of a 200 reply as it arrives, instead of the body.
  std::function<void(std::string_view)> on_line;
  /// With `on_line`: the head of a 200 reply has come.
  std::function<void()> on_open;

  std::string_view method_in_effect() const;
};

inline constexpr const char* form_content_type = "Content-Type: application/x-www-form-urlencoded";

const std::string& user_agent();

ClientRequest form_post(std::string url, const Parameters& form);
bool has_header(std::span<const std::string> headers, std::string_view name);
/// Adds those whose names the request does not have yet.
void add_headers(ClientRequest& request, const std::vector<std::string>& headers);

/// Without the blanks around it, and fit to stand in a header.
Result<std::string> clean_token(std::string_view token);

struct ClientResponse {
  int status = 0;
  std::string content_type;
  std::string body;
  /// Zero if the reply has no `Retry-After`.
  Duration retry_after{};
  /// From `Date`, by the server's clock.
  std::optional<WallTime> date;
  /// The body lacks what `read_early` has taken.
  bool was_read_early = false;
};

struct TransferFailure {
  enum class Kind : std::uint8_t { no_answer, too_large, no_credentials };

  static TransferFailure timed_out(Duration timeout);

  Kind kind;
  std::string message;
};

using TransferResult = tl::expected<ClientResponse, TransferFailure>;

/// What an `HttpClient` is made of.
class Transport {
 public:
  using Transfer = std::shared_ptr<const void>;
  using Callback = std::function<void(TransferResult)>;

  virtual ~Transport() = default;

  virtual Transfer send(ClientRequest request, Callback on_done) = 0;
};

/// HTTP on an event loop, with connections kept open. It follows no redirect.
class HttpClient {
 public:
  /// Dropping it cancels the request: no callback runs after that. It must not outlive its client.
  using Transfer = Transport::Transfer;
  using Callback = Transport::Callback;

  explicit HttpClient(EventLoop& loop) : transport_(loop.make_transport()) {}

  /// `on_done` runs once, and never before this returns.
  [[nodiscard]] Transfer send(ClientRequest request, Callback on_done) {
    return transport_->send(std::move(request), std::move(on_done));
  }

 private:
  std::unique_ptr<Transport> transport_;
};

}  // namespace trimtab::net
