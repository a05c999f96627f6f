#include "net/client/kept_connections.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/write.hpp>
#include <unistd.h>

#include "net/client/reply_reader.h"

namespace trimtab::net {

namespace asio = boost::asio;

namespace {

constexpr std::size_t most_idle = 64;
constexpr std::string_view plain_scheme = "http://";

std::string_view authority_of(std::string_view url) {
  url.remove_prefix(plain_scheme.size());
  return url.substr(0, url.find('/'));
}

std::string request_text(const ClientRequest& request) {
  std::string_view authority = authority_of(request.url);
  const std::string_view path = std::string_view(request.url).substr(plain_scheme.size() + authority.size());
  authority.remove_suffix(authority.ends_with(":80") ? 3 : 0);
  std::string text;
  text.reserve(512 + request.body->size());
  text.append(request.method_in_effect()).append(" ").append(path).append(" HTTP/1.1\r\n");
  const auto add_unless_given = [&](std::string_view name, std::string_view value) {
    if (!has_header(request.headers, name)) {
      text.append(name).append(": ").append(value).append("\r\n");
    }
  };
  add_unless_given("Host", authority);
  add_unless_given("User-Agent", user_agent());
  add_unless_given("Content-Length", std::to_string(request.body->size()));
  for (const std::string& header : request.headers) {
    text.append(header).append("\r\n");
  }
  text.append("\r\n").append(*request.body);
  return text;
}

}  // namespace

/// A connection. It is always being read, so that one that the server closes or speaks on while it is idle
/// is not used again.
class KeptConnections::Link : public std::enable_shared_from_this<Link> {
 public:
  /// Gets no bytes when the connection has ended.
  using Listener = std::function<void(std::string_view bytes)>;

  Link(EventLoop& loop, std::string_view authority) : socket_(loop.context()), authority_(authority) {}

  bool open(int descriptor) {
    boost::system::error_code error;
    // The family matters only for addresses, and none is asked for.
    if (socket_.assign(asio::generic::stream_protocol(AF_UNSPEC, IPPROTO_TCP), descriptor, error)) {
      ::close(descriptor);
      return false;
    }
    read();
    return true;
  }

  bool leads_to(std::string_view authority) const { return authority == authority_; }
  /// All of the request has been sent, which a server need not wait for.
  bool has_sent() const { return !is_sending_; }
  void listen(Listener listener) { listener_ = std::move(listener); }

  // A failure shows in the reading too.
  void send(std::string text) {
    outgoing_ = std::move(text);
    is_sending_ = true;
    asio::async_write(
        socket_, asio::buffer(outgoing_),
        [self = shared_from_this()](auto /*error*/, std::size_t /*size*/) { self->is_sending_ = false; });
  }

  /// Its waits hold it, and end with this.
  void close() {
    listener_ = nullptr;
    boost::system::error_code ignored;
    std::ignore = socket_.close(ignored);
  }

 private:
  void read() {
    socket_.async_read_some(asio::buffer(incoming_),
                            [self = shared_from_this()](auto error, std::size_t size) {
                              if (const Listener listener = self->listener_) {
                                listener({self->incoming_.data(), error ? 0 : size});
                              }
                              if (self->socket_.is_open()) {
                                self->read();
                              }
                            });
  }

  asio::basic_stream_socket<asio::generic::stream_protocol, asio::io_context::executor_type> socket_;
  std::string authority_;
  Listener listener_;
  std::string outgoing_;
  bool is_sending_ = false;
  std::array<char, std::size_t{16} * 1024> incoming_{};
};

/// One request on a link.
class KeptConnections::Exchange {
 public:
  Exchange(KeptConnections& owner, std::shared_ptr<Link> link, ClientRequest request,
           Transport::Callback on_done)
      : owner_(owner), link_(std::move(link)), request_(std::move(request)), on_done_(std::move(on_done)) {
    timer_.start(request_.timeout,
                 [this] { finish(tl::unexpected(TransferFailure::timed_out(request_.timeout))); });
    link_->listen([this](std::string_view bytes) { take(bytes); });
    link_->send(request_text(request_));
  }

  ~Exchange() { drop_link(); }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

 private:
  void take(std::string_view bytes) {
    if (bytes.empty() && !has_heard_) {
      send_again();
    } else if (auto result = bytes.empty() ? reader_.end() : reader_.add(bytes)) {
      if (*result && reader_.leaves_connection_usable() && link_->has_sent()) {
        owner_.keep(std::exchange(link_, nullptr));
      }
      finish(std::move(*result));
    } else {
      has_heard_ = true;
    }
  }

  /// The server closed the connection just as the request was on its way.
  void send_again() {
    drop_link();
    timer_.cancel();
    const Duration time_left = std::max(ends_ - owner_.loop_.steady_now(), Duration(1));
    second_try_ = owner_.connect_(request_, time_left, std::move(on_done_));
  }

  // The callback may drop this.
  void finish(TransferResult result) {
    drop_link();
    timer_.cancel();
    std::exchange(on_done_, nullptr)(std::move(result));
  }

  void drop_link() {
    if (const auto link = std::exchange(link_, nullptr)) {
      link->close();
    }
  }

  KeptConnections& owner_;
  std::shared_ptr<Link> link_;
  ClientRequest request_;
  Transport::Callback on_done_;
  Instant ends_ = owner_.loop_.steady_now() + request_.timeout;
  Timer timer_{owner_.loop_};
  ReplyBody body_{request_, owner_.bytes_held_};
  ReplyReader reader_{body_};
  bool has_heard_ = false;
  Transport::Transfer second_try_;
};

KeptConnections::~KeptConnections() {
  for (const auto& link : idle_) {
    link->close();
  }
}

bool KeptConnections::can_carry(const ClientRequest& request) {
  const auto is_plain = [](char letter) { return letter > ' ' && letter <= '~'; };
  const auto lacks_value = [](const std::string& header) {
    return header.ends_with(' ') || header.ends_with(';');
  };
  return request.is_repeatable && request.body && request.url.starts_with(plain_scheme) &&
         std::ranges::all_of(request.url, is_plain) && std::ranges::none_of(request.headers, lacks_value) &&
         request.compression == Compression::none && !request.basic_auth && !request.on_line &&
         (!request.proxy || request.proxy->for_http.empty()) &&
         (!request.tls || request.tls->server_name.empty());
}

Transport::Transfer KeptConnections::send(ClientRequest request, Transport::Callback on_done) {
  const std::string_view authority = authority_of(request.url);
  const auto found = std::ranges::find_if(std::views::reverse(idle_),
                                          [&](const auto& link) { return link->leads_to(authority); });
  if (found == idle_.rend()) {
    const Duration timeout = request.timeout;
    return connect_(std::move(request), timeout, std::move(on_done));
  }
  std::shared_ptr<Link> link = std::move(*found);
  idle_.erase(std::next(found).base());
  return std::make_shared<Exchange>(*this, std::move(link), std::move(request), std::move(on_done));
}

void KeptConnections::adopt(std::string_view url, int descriptor) {
  if (auto link = std::make_shared<Link>(loop_, authority_of(url)); link->open(descriptor)) {
    keep(std::move(link));
  }
}

void KeptConnections::keep(std::shared_ptr<Link> link) {
  link->listen([this, own = link.get()](std::string_view /*bytes*/) { drop(own); });
  idle_.push_back(std::move(link));
  if (idle_.size() > most_idle) {
    drop(idle_.front().get());
  }
}

void KeptConnections::drop(Link* link) {
  link->close();
  std::erase_if(idle_, [link](const auto& idle) { return idle.get() == link; });
}

}  // namespace trimtab::net
