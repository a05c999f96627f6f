#include "net/http_server.h"

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/ssl/ssl_stream.hpp>

#include "core/log.h"
#include "core/text.h"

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

/// One connection. It lives for as long as a read, a write or a responder refers to it.
template <typename Stream>
class Session : public std::enable_shared_from_this<Session<Stream>> {
 public:
  template <typename... Arguments>
  Session(EventLoop& loop, const Handler& handler, Arguments&&... stream)
      : stream_(std::forward<Arguments>(stream)...), handler_(handler), deadline_(loop) {}

  void start() {
    allow(first_request_timeout);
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
  void allow(Duration time) {
    deadline_.start(time, [this] {
      error_code ignored;
      std::ignore = boost::beast::get_lowest_layer(stream_).close(ignored);
    });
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
    response_ = {};
    response_.keep_alive(false);
    const unsigned too_large = error == http::error::header_limit ? 431 : 413;
    const bool over_limit = error == http::error::header_limit || error == http::error::body_limit;
    write(text_response(over_limit ? too_large : 400, error.message() + '\n'), false);
  }

  void dispatch(const http::request<http::string_body>& message) {
    const std::string_view target = message.target();
    const std::size_t mark = std::min(target.find('?'), target.size());
    Request request{.method = message.method_string(),
                    .path = target.substr(0, mark),
                    .query = target.substr(std::min(mark + 1, target.size())),
                    .peer = peer_ ? &*peer_ : nullptr};
    for (const auto& field : message) {
      request.headers.push_back({lower_case(field.name_string()), field.value()});
    }
    response_ = {};
    response_.version(message.version());
    response_.keep_alive(message.keep_alive());
    handler_(request, [self = this->shared_from_this(), head = message.method() == http::verb::head](
                          Response response) { self->write(std::move(response), head); });
  }

  void write(Response response, bool without_body) {
    response_.result(response.status);
    response_.set(http::field::content_type, response.content_type);
    response_.set("X-Content-Type-Options", "nosniff");
    if (response_.result() == http::status::method_not_allowed) {
      response_.set(http::field::allow, "GET, HEAD");
    }
    response_.content_length(response.body.size());
    if (!without_body) {
      response_.body() = std::move(response.body);
    }
    http::async_write(stream_, response_, [self = this->shared_from_this()](error_code error, std::size_t) {
      // An idle connection should not keep a whole scrape in memory.
      std::string().swap(self->response_.body());
      if (!error && self->response_.keep_alive()) {
        self->allow(idle_timeout);
        self->read();
      }
    });
  }

  Stream stream_;
  const Handler& handler_;
  Timer deadline_;
  std::optional<Peer> peer_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  http::response<http::string_body> response_;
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
      std::make_shared<Session<TlsStream>>(loop_, handler_, std::move(socket), *tls_)->start();
    } else {
      std::make_shared<Session<tcp::socket>>(loop_, handler_, std::move(socket))->start();
    }
  }

  EventLoop& loop_;
  Listener listener_;
  Handler handler_;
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
