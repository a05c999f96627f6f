#include "net/http_server.h"

#include <algorithm>
#include <array>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/ssl/ssl_stream.hpp>
#include <sys/resource.h>

#include "core/clock.h"
#include "core/log.h"
#include "core/text.h"
#include "net/seats.h"

namespace trimtab::net {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using namespace std::chrono_literals;
using asio::ip::tcp;
using boost::system::error_code;
using TlsStream = boost::beast::ssl_stream<tcp::socket>;

/// The API server forwards a user's groups as headers, and some users have hundreds.
constexpr std::uint32_t header_limit = 60 * 1024;
constexpr std::uint32_t body_limit = 64 * 1024;
constexpr Duration first_request_timeout = 10s;
/// Longer than the 90 s after which Go's clients close an idle connection themselves.
constexpr Duration idle_timeout = 120s;
constexpr Duration response_timeout = 60s;
constexpr Duration accept_retry = 100ms;

/// Leaves half of the descriptors to the rest of the daemon, with both ports full.
std::size_t connections_of_a_kind() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  return std::clamp<rlim_t>(limit.rlim_cur / 10, 1, 512);
}

/// Each kind of connection can crowd out only its own kind.
struct Room {
  Seats yet_to_ask{connections_of_a_kind()};
  Seats have_asked{connections_of_a_kind()};
  /// These hold memory too: a piece, or all of a long reply.
  Seats taking_pieces{(connections_of_a_kind() + 1) / 2};
  Seats taking_a_whole{(connections_of_a_kind() + 31) / 32};
};

/// How the request wants its response.
struct Manner {
  bool version_1_1 = true;
  bool keep_alive = false;
  bool head_only = false;
};

// Beast's serializer costs more than all the rest of a read.
std::string head_of(const Response& response, const Manner& manner) {
  const std::string_view reason = http::obsolete_reason(http::int_to_status(response.status));
  std::string head = fmt::format("HTTP/1.{} {} {}\r\nContent-Type: {}\r\nX-Content-Type-Options: nosniff\r\n",
                                 manner.version_1_1 ? 1 : 0, response.status, reason, response.content_type);
  head += response.status == 405 ? "Allow: GET, HEAD\r\n" : "";
  if (manner.keep_alive != manner.version_1_1) {
    head += manner.keep_alive ? "Connection: keep-alive\r\n" : "Connection: close\r\n";
  }
  if (!response.rest) {
    head += fmt::format("Content-Length: {}\r\n", response.body.size());
  } else if (manner.version_1_1) {
    head += "Transfer-Encoding: chunked\r\n";
  }
  return head + "\r\n";
}

/// One connection. It lives for as long as a read, a write or a responder refers to it.
template <typename Stream>
class Session : public std::enable_shared_from_this<Session<Stream>> {
 public:
  template <typename... Arguments>
  Session(EventLoop& loop, Room& room, const Handler& handler, Arguments&&... stream)
      : stream_(std::forward<Arguments>(stream)...), room_(room), handler_(handler), timer_(loop) {}

  void start() {
    sit(room_.yet_to_ask);
    allow(first_request_timeout);
    watch_deadline();
    if constexpr (std::is_same_v<Stream, TlsStream>) {
      peer_.emplace(stream_.native_handle());
      stream_.async_handshake(TlsStream::server, [self = this->shared_from_this()](error_code error) {
        if (error) {
          log::debug("TLS handshake failed: {}", error.message());
        } else {
          self->read();
        }
      });
    } else {
      read();
    }
  }

 private:
  void close() {
    error_code ignored;
    std::ignore = boost::beast::get_lowest_layer(stream_).close(ignored);
  }

  // Setting a timer twice for each request would cost more than looking at the deadline now and then.
  void allow(Duration time) { deadline_ = steady_now() + time; }

  void watch_deadline() {
    if (const Duration left = deadline_ - steady_now(); left > Duration::zero()) {
      timer_.start(std::min(left, response_timeout), [this] { watch_deadline(); });
    } else {
      close();
    }
  }

  void sit(Seats& seats) {
    seat_.reset();
    seat_ = seats.take([this] { close(); });
  }

  void read() {
    auto& parser = parser_.emplace();
    parser.header_limit(header_limit);
    parser.body_limit(body_limit);
    http::async_read(stream_, buffer_, parser,
                     [self = this->shared_from_this(), &parser](error_code error, std::size_t) {
                       self->allow(response_timeout);
                       if (error) {
                         self->refuse(error);
                       } else {
                         self->dispatch(parser.get());
                       }
                     });
  }

  void refuse(error_code error) {
    const bool malformed = error.category() == make_error_code(http::error::bad_target).category() &&
                           error != http::error::end_of_stream && error != http::error::partial_message;
    if (!malformed) {
      return;
    }
    manner_ = {};
    const unsigned too_large = error == http::error::header_limit ? 431 : 413;
    const bool over_limit = error == http::error::header_limit || error == http::error::body_limit;
    write(text_response(over_limit ? too_large : 400, error.message() + '\n'));
  }

  void dispatch(const http::request<http::string_body>& message) {
    const std::string_view target = message.target();
    const std::size_t mark = std::min(target.find('?'), target.size());
    Request request{.method = message.method_string(),
                    .path = target.substr(0, mark),
                    .query = target.substr(std::min(mark + 1, target.size())),
                    .peer = peer_ ? &*peer_ : nullptr};
    request.headers.reserve(16);
    for (const auto& field : message) {
      request.headers.push_back({lower_case(field.name_string()), field.value()});
    }
    sit(room_.have_asked);
    manner_ = {message.version() >= 11, message.keep_alive(), message.method() == http::verb::head};
    handler_(request,
             [self = this->shared_from_this()](Response response) { self->write(std::move(response)); });
  }

  void write(Response response) {
    // Without chunks, the end of the connection is that of the body.
    manner_.keep_alive = manner_.keep_alive && (!response.rest || manner_.version_1_1);
    before_ = head_of(response, manner_);
    response_ = manner_.head_only ? Response() : std::move(response);
    send_piece(response_.rest != nullptr);
  }

  void send_piece(bool one_of_several) {
    std::string_view after;
    if (one_of_several && manner_.version_1_1) {
      const std::size_t size = response_.body.size();
      before_ += size > 0 ? fmt::format("{:x}\r\n", size) : "0\r\n";
      after = response_.rest || size == 0 ? "\r\n" : "\r\n0\r\n\r\n";
    }
    if (one_of_several || response_.body.size() > piece_size) {
      sit(one_of_several ? room_.taking_pieces : room_.taking_a_whole);
    }
    const std::array<asio::const_buffer, 3> buffers{asio::buffer(before_), asio::buffer(response_.body),
                                                    asio::buffer(after)};
    asio::async_write(stream_, buffers, [self = this->shared_from_this()](error_code error, std::size_t) {
      if (!error) {
        self->go_on();
      }
    });
  }

  void go_on() {
    if (response_.rest) {
      before_.clear();
      response_.body.clear();
      if (!response_.rest(response_.body)) {
        response_.rest = nullptr;
      }
      send_piece(true);
    } else if (manner_.keep_alive) {
      // An idle connection should keep none of it in memory.
      std::string().swap(response_.body);
      sit(room_.have_asked);
      allow(idle_timeout);
      read();
    }
  }

  Stream stream_;
  Room& room_;
  Seats::Seat seat_;
  const Handler& handler_;
  Instant deadline_;
  Timer timer_;
  std::optional<Peer> peer_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  Manner manner_;
  /// What goes before the piece of the body that is being sent.
  std::string before_;
  Response response_;
};

}  // namespace

class HttpServer::Acceptor {
 public:
  Acceptor(EventLoop& loop, Listener listener, Handler handler)
      : loop_(loop),
        listener_(std::move(listener)),
        handler_(std::move(handler)),
        acceptor_(loop.context()),
        retry_(loop) {
    const bool version_4 = asio::ip::make_address(listener_.address().host).is_v4();
    acceptor_.assign(version_4 ? tcp::v4() : tcp::v6(), listener_.descriptor());
    accept();
  }

  // The socket is the listener's.
  ~Acceptor() {
    error_code ignored;
    acceptor_.release(ignored);
  }
  Acceptor(const Acceptor&) = delete;
  Acceptor& operator=(const Acceptor&) = delete;

  void set_identity(const ServerIdentity& identity) {
    SSL_CTX_up_ref(identity.context());
    tls_ = std::make_unique<asio::ssl::context>(identity.context());
  }

 private:
  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (!error) {
        serve(std::move(socket));
        accept();
      } else if (error != asio::error::operation_aborted) {
        // Most likely out of descriptors. Trying again at once would spin.
        log::debug("cannot accept a connection: {}", error.message());
        retry_.start(accept_retry, [this] { accept(); });
      }
    });
  }

  void serve(tcp::socket socket) {
    error_code ignored;
    std::ignore = socket.set_option(tcp::no_delay(true), ignored);
    if (tls_) {
      std::make_shared<Session<TlsStream>>(loop_, room_, handler_, std::move(socket), *tls_)->start();
    } else {
      std::make_shared<Session<tcp::socket>>(loop_, room_, handler_, std::move(socket))->start();
    }
  }

  EventLoop& loop_;
  Listener listener_;
  Handler handler_;
  Room room_;
  std::unique_ptr<asio::ssl::context> tls_;
  tcp::acceptor acceptor_;
  Timer retry_;
};

HttpServer::HttpServer(EventLoop& loop, Listener listener, Handler handler,
                       std::optional<ServerIdentity> identity)
    : acceptor_(std::make_unique<Acceptor>(loop, std::move(listener), std::move(handler))) {
  if (identity) {
    set_identity(*identity);
  }
}

HttpServer::~HttpServer() = default;

void HttpServer::set_identity(const ServerIdentity& identity) {
  acceptor_->set_identity(identity);
}

}  // namespace trimtab::net
