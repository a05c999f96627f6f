#include "net/client/curl_transport.h"

#include <algorithm>
#include <array>
#include <utility>

#include <unistd.h>

#include "core/text.h"
#include "net/client/curl_driver.h"
#include "net/client/kept_connections.h"
#include "net/client/reply_reader.h"

namespace trimtab::net {
namespace {

/// Each request has two, so only one whose reply may be large gets a large one.
constexpr long small_buffer = 16L * 1024;
constexpr long large_buffer = 128L * 1024;

void set_blob(CURL* easy, CURLoption option, std::string pem) {
  if (!pem.empty()) {
    curl_blob blob{pem.data(), pem.size(), CURL_BLOB_COPY};
    curl_easy_setopt(easy, option, &blob);
  }
}

void set_tls(CURL* easy, const ClientTls& tls) {
  if (!tls.authority.empty()) {
    // Debian's libcurl would go on trusting its built-in folder of public authorities.
    curl_easy_setopt(easy, CURLOPT_CAPATH, nullptr);
    curl_easy_setopt(easy, CURLOPT_CAINFO, nullptr);
  }
  set_blob(easy, CURLOPT_CAINFO_BLOB, tls.authority);
  set_blob(easy, CURLOPT_SSLCERT_BLOB, tls.certificate);
  set_blob(easy, CURLOPT_SSLKEY_BLOB, tls.key);
  curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, tls.verify_server ? 1L : 0L);
  curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, tls.verify_server ? 2L : 0L);
}

// Each is set even if empty, or libcurl would take it from the environment.
void set_proxy(CURL* easy, const Proxy* proxy, std::string_view url) {
  curl_easy_setopt(easy, CURLOPT_PROXY, proxy != nullptr ? proxy->url_for(url).c_str() : "");
  curl_easy_setopt(easy, CURLOPT_NOPROXY, proxy != nullptr ? proxy->no_proxy.c_str() : "");
}

/// So that one cause is always told in the same words, and logged once.
std::string without_duration(std::string message) {
  const std::size_t start = message.find(" after ");
  const std::size_t end = message.find(" ms", start);
  return end == std::string::npos ? message : message.erase(start, end + 3 - start);
}

void set_common_options(CURL* easy) {
  curl_easy_setopt(easy, CURLOPT_USERAGENT, user_agent().c_str());
  curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  // Otherwise, giving up during a DNS lookup waits for the resolver's thread, and the loop with it.
  curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
  // A connection for each request: one that times out is then closed, and takes no other with it.
  curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
  curl_easy_setopt(easy, CURLOPT_UPLOAD_BUFFERSIZE, small_buffer);
  curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(easy, CURLOPT_TCP_KEEPIDLE, 30L);
  curl_easy_setopt(easy, CURLOPT_TCP_KEEPINTVL, 5L);
}

class Pending;

/// Hands what libcurl has received to the requests' callbacks.
class CurlTransport final : public Transport {
 public:
  explicit CurlTransport(EventLoop& loop)
      : kept_(loop, bytes_held_, std::bind_front(&CurlTransport::start, this)),
        driver_(loop, [this] { deliver(); }) {}

  Transfer send(ClientRequest request, Callback on_done) override;

  CURLM* multi() const { return driver_.multi(); }
  std::size_t& bytes_held() { return bytes_held_; }
  KeptConnections& kept() { return kept_; }
  void note_lines(std::weak_ptr<Pending> stream) { with_lines_.push_back(std::move(stream)); }

 private:
  Transfer start(ClientRequest request, Duration time_left, Callback on_done);
  void deliver();

  std::size_t bytes_held_ = 0;
  std::vector<std::weak_ptr<Pending>> with_lines_;
  KeptConnections kept_;
  CurlDriver driver_;
};

class Pending : public std::enable_shared_from_this<Pending> {
 public:
  using Callback = Transport::Callback;

  Pending(CurlTransport& transport, ClientRequest request, Duration time_left, Callback on_done)
      : transport_(transport), request_(std::move(request)), on_done_(std::move(on_done)) {
    set_common_options(easy());
    curl_easy_setopt(easy(), CURLOPT_TIMEOUT_MS, static_cast<long>(time_left.count()));
    if (KeptConnections::can_carry(request_)) {
      curl_easy_setopt(easy(), CURLOPT_FORBID_REUSE, 1L);
      curl_easy_setopt(easy(), CURLOPT_CLOSESOCKETFUNCTION, on_close);
      curl_easy_setopt(easy(), CURLOPT_CLOSESOCKETDATA, this);
    }
    set_request();
    curl_multi_add_handle(transport_.multi(), easy());
  }

  ~Pending() {
    curl_multi_remove_handle(transport_.multi(), easy());
    hold_socket(CURL_SOCKET_BAD);
  }
  Pending(const Pending&) = delete;
  Pending& operator=(const Pending&) = delete;

  static std::weak_ptr<Pending> of(CURL* easy) {
    void* self = nullptr;
    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &self);
    return static_cast<Pending*>(self)->weak_from_this();
  }

  /// Static, since any callback may drop the transfer.
  static void deliver_lines(const std::weak_ptr<Pending>& weak) {
    auto self = weak.lock();
    if (const auto on_open = self ? std::exchange(self->request_.on_open, nullptr) : nullptr) {
      self.reset();
      on_open();
      self = weak.lock();
    }
    const std::optional<std::string> lines = self ? self->body_.take_lines() : std::nullopt;
    if (!lines) {
      return;
    }
    const auto on_line = self->request_.on_line;
    self.reset();
    for (const std::string_view line : split(*lines, '\n')) {
      if (!weak.expired()) {
        on_line(line);
      }
    }
  }

  static void finish(const std::weak_ptr<Pending>& weak, CURLcode code) {
    if (auto self = weak.lock()) {
      TransferResult result = self->take_result(code);
      self->hold_socket(CURL_SOCKET_BAD);
      self->body_.clear();
      const Callback on_done = std::move(self->on_done_);
      self.reset();
      on_done(std::move(result));
    }
  }

 private:
  CURL* easy() const { return easy_.get(); }

  void set_request() {
    curl_easy_setopt(easy(), CURLOPT_URL, request_.url.c_str());
    curl_easy_setopt(easy(), CURLOPT_BUFFERSIZE,
                     request_.size_limit > 8 * mebibyte ? large_buffer : small_buffer);
    curl_easy_setopt(easy(), CURLOPT_PRIVATE, this);
    curl_easy_setopt(easy(), CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(easy(), CURLOPT_WRITEDATA, this);
    curl_easy_setopt(easy(), CURLOPT_ERRORBUFFER, error_.data());
    set_proxy(easy(), request_.proxy.get(), request_.url);
    if (request_.tls && !request_.tls->server_name.empty()) {
      ask_for_other_name();
    }
    if (const auto& login = request_.basic_auth) {
      curl_easy_setopt(easy(), CURLOPT_USERNAME, login->first.c_str());
      curl_easy_setopt(easy(), CURLOPT_PASSWORD, login->second.c_str());
    }
    request_.headers.emplace_back("Expect:");
    for (const std::string& header : request_.headers) {
      headers_.reset(curl_slist_append(headers_.release(), header.c_str()));
    }
    curl_easy_setopt(easy(), CURLOPT_HTTPHEADER, headers_.get());
    if (request_.body) {
      curl_easy_setopt(easy(), CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body->size()));
      curl_easy_setopt(easy(), CURLOPT_POSTFIELDS, request_.body->data());
    }
    if (request_.compression == Compression::gzip) {
      curl_easy_setopt(easy(), CURLOPT_ACCEPT_ENCODING, "gzip");
    }
    if (!request_.method.empty()) {
      curl_easy_setopt(easy(), CURLOPT_CUSTOMREQUEST, request_.method.c_str());
    }
    if (request_.on_open) {
      curl_easy_setopt(easy(), CURLOPT_HEADERFUNCTION, on_header);
      curl_easy_setopt(easy(), CURLOPT_HEADERDATA, this);
    }
    if (request_.tls) {
      set_tls(easy(), *request_.tls);
    }
  }

  // libcurl checks a certificate against the URL's host, so that gets the name, and the connection is sent
  // elsewhere.
  void ask_for_other_name() {
    const UrlParts url = split_url(request_.url);
    curl_easy_setopt(easy(), CURLOPT_URL, with_host(request_.url, request_.tls->server_name).c_str());
    route_.reset(curl_slist_append(nullptr, fmt::format("::{}:", url.host).c_str()));
    curl_easy_setopt(easy(), CURLOPT_CONNECT_TO, route_.get());
    add_headers(request_, {"Host: " + url.authority()});
  }

  static std::size_t on_data(const char* data, std::size_t /*one*/, std::size_t size,
                             void* pointer) noexcept {
    auto& self = *static_cast<Pending*>(pointer);
    if (auto taken = self.body_.add({data, size}, self.status()); !taken) {
      self.refusal_ = std::move(taken.error().message);
      return 0;
    }
    self.note_if_streaming();
    return size;
  }

  // Of several addresses that it has tried, the one that answered is closed last.
  static int on_close(void* pointer, curl_socket_t descriptor) noexcept {
    static_cast<Pending*>(pointer)->hold_socket(descriptor);
    return 0;
  }

  void hold_socket(curl_socket_t descriptor) {
    if (const curl_socket_t earlier = std::exchange(socket_, descriptor); earlier != CURL_SOCKET_BAD) {
      ::close(earlier);
    }
  }

  void hand_over_connection() {
    long version = 0;
    curl_easy_getinfo(easy(), CURLINFO_HTTP_VERSION, &version);
    if (socket_ != CURL_SOCKET_BAD && status() == 200 && version == CURL_HTTP_VERSION_1_1 &&
        lower_case(header("Connection")).find("close") == std::string::npos) {
      transport_.kept().adopt(request_.url, std::exchange(socket_, CURL_SOCKET_BAD));
    }
  }

  static std::size_t on_header(const char* /*data*/, std::size_t /*one*/, std::size_t size,
                               void* pointer) noexcept {
    static_cast<Pending*>(pointer)->note_if_streaming();
    return size;
  }

  void note_if_streaming() {
    if (request_.on_line && status() == 200) {
      transport_.note_lines(weak_from_this());
    }
  }

  int status() const {
    long code = 0;
    curl_easy_getinfo(easy(), CURLINFO_RESPONSE_CODE, &code);
    return static_cast<int>(code);
  }

  TransferResult take_result(CURLcode code) {
    using Kind = TransferFailure::Kind;
    if (code == CURLE_WRITE_ERROR) {
      return tl::unexpected(TransferFailure{Kind::too_large, refusal_});
    }
    if (code == CURLE_OPERATION_TIMEDOUT) {
      return tl::unexpected(TransferFailure::timed_out(request_.timeout));
    }
    if (code != CURLE_OK) {
      return tl::unexpected(TransferFailure{
          Kind::no_answer,
          printable(without_duration(error_[0] != 0 ? error_.data() : curl_easy_strerror(code)))});
    }
    const char* content_type = nullptr;
    curl_easy_getinfo(easy(), CURLINFO_CONTENT_TYPE, &content_type);
    ClientResponse response{.status = status(),
                            .content_type = content_type != nullptr ? content_type : "",
                            .retry_after = parse_retry_after(header("Retry-After")),
                            .date = parse_http_date(header("Date"))};
    body_.move_into(response);
    hand_over_connection();
    return response;
  }

  /// Empty if the reply has none.
  std::string_view header(const char* name) const {
    curl_header* found = nullptr;
    return curl_easy_header(easy(), name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
  }

  CurlTransport& transport_;
  ClientRequest request_;
  Callback on_done_;
  ReplyBody body_{request_, transport_.bytes_held()};
  /// Of a connection that libcurl has done with, and would have closed.
  curl_socket_t socket_ = CURL_SOCKET_BAD;
  std::string refusal_;
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> route_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
};

void CurlTransport::deliver() {
  for (const auto& stream : std::exchange(with_lines_, {})) {
    Pending::deliver_lines(stream);
  }
  int left = 0;
  while (const CURLMsg* message = curl_multi_info_read(multi(), &left)) {
    Pending::finish(Pending::of(message->easy_handle), message->data.result);
  }
}

Transport::Transfer CurlTransport::start(ClientRequest request, Duration time_left, Callback on_done) {
  return std::make_shared<Pending>(*this, std::move(request), time_left, std::move(on_done));
}

Transport::Transfer CurlTransport::send(ClientRequest request, Callback on_done) {
  const Duration timeout = request.timeout;
  return KeptConnections::can_carry(request) ? kept_.send(std::move(request), std::move(on_done))
                                             : start(std::move(request), timeout, std::move(on_done));
}

}  // namespace

std::unique_ptr<Transport> make_curl_transport(EventLoop& loop) {
  return std::make_unique<CurlTransport>(loop);
}

}  // namespace trimtab::net
