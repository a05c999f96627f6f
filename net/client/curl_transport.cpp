#include "net/client/curl_transport.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"
#include "core/version.h"
#include "net/client/curl_driver.h"

namespace trimtab::net {
namespace {

constexpr curl_off_t longest_retry_seconds = 60;
/// For all the replies that one client is receiving. Small ones do not suffer for the large.
constexpr std::size_t largest_total = 256 * mebibyte;
constexpr std::size_t always_affordable = mebibyte;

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
  static const std::string user_agent = fmt::format("trimtab/{}", version());
  curl_easy_setopt(easy, CURLOPT_USERAGENT, user_agent.c_str());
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
  explicit CurlTransport(EventLoop& loop) : driver_(loop, [this] { deliver(); }) {}

  Transfer send(ClientRequest request, Callback on_done) override;

  CURLM* multi() const { return driver_.multi(); }
  std::size_t& bytes_held() { return bytes_held_; }
  void note_lines(std::weak_ptr<Pending> stream) { with_lines_.push_back(std::move(stream)); }

 private:
  void deliver();

  std::size_t bytes_held_ = 0;
  std::vector<std::weak_ptr<Pending>> with_lines_;
  CurlDriver driver_;
};

class Pending : public std::enable_shared_from_this<Pending> {
 public:
  using Callback = Transport::Callback;

  Pending(CurlTransport& transport, ClientRequest request, Callback on_done)
      : transport_(transport), request_(std::move(request)), on_done_(std::move(on_done)) {
    set_common_options(easy());
    set_request();
    curl_multi_add_handle(transport_.multi(), easy());
  }

  ~Pending() {
    curl_multi_remove_handle(transport_.multi(), easy());
    hold(0);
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
    const std::size_t end = self ? self->body_.rfind('\n') : std::string::npos;
    if (end == std::string::npos) {
      return;
    }
    const std::string lines = self->body_.substr(0, end);
    self->body_.erase(0, end + 1);
    self->hold(self->body_.size());
    const auto on_line = self->request_.on_line;
    self.reset();
    for (const std::string_view line : split(lines, '\n')) {
      if (!weak.expired()) {
        on_line(line);
      }
    }
  }

  static void finish(const std::weak_ptr<Pending>& weak, CURLcode code) {
    if (auto self = weak.lock()) {
      TransferResult result = self->take_result(code);
      self->drop_body();
      const Callback on_done = std::move(self->on_done_);
      self.reset();
      on_done(std::move(result));
    }
  }

 private:
  CURL* easy() const { return easy_.get(); }

  void set_request() {
    curl_easy_setopt(easy(), CURLOPT_URL, request_.url.c_str());
    curl_easy_setopt(easy(), CURLOPT_TIMEOUT_MS, static_cast<long>(request_.timeout.count()));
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
    if (auto taken = self.take({data, size}); !taken) {
      self.refusal_ = std::move(taken.error().message);
      self.drop_body();
      return 0;
    }
    self.note_if_streaming();
    return size;
  }

  // libcurl's own limit works only where the length is announced.
  Result<void> take(std::string_view data) {
    const std::size_t size = body_.size() + data.size();
    if (size > request_.size_limit) {
      return fail("the reply is larger than {} MiB", request_.size_limit / mebibyte);
    }
    hold(size);
    if (size > always_affordable && transport_.bytes_held() > std::max(largest_total, request_.size_limit)) {
      return fail("the replies that are coming in add up to more than {} MiB", largest_total / mebibyte);
    }
    try {
      body_ += data;
    } catch (const std::bad_alloc&) {
      return fail("there is not enough memory to receive the reply");
    }
    return {};
  }

  void hold(std::size_t bytes) { transport_.bytes_held() += bytes - std::exchange(held_, bytes); }

  void drop_body() {
    std::string().swap(body_);
    hold(0);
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
    curl_off_t retry_after = 0;
    curl_easy_getinfo(easy(), CURLINFO_RETRY_AFTER, &retry_after);
    return ClientResponse{status(), content_type != nullptr ? content_type : "", std::move(body_),
                          std::chrono::seconds(std::clamp<curl_off_t>(retry_after, 0, longest_retry_seconds)),
                          date()};
  }

  std::optional<WallTime> date() const {
    curl_header* header = nullptr;
    const bool has_one = curl_easy_header(easy(), "Date", 0, CURLH_HEADER, -1, &header) == CURLHE_OK;
    const std::time_t seconds = has_one ? curl_getdate(header->value, nullptr) : -1;
    return seconds > 0 ? std::optional(WallTime(std::chrono::seconds(seconds))) : std::nullopt;
  }

  CurlTransport& transport_;
  ClientRequest request_;
  Callback on_done_;
  std::string body_;
  /// Its part of the client's total.
  std::size_t held_ = 0;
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

Transport::Transfer CurlTransport::send(ClientRequest request, Callback on_done) {
  return std::make_shared<Pending>(*this, std::move(request), std::move(on_done));
}

}  // namespace

std::unique_ptr<Transport> make_curl_transport(EventLoop& loop) {
  return std::make_unique<CurlTransport>(loop);
}

}  // namespace trimtab::net
