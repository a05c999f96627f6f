#include "net/server/http_server.h"

#include <algorithm>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/http/status.hpp>
#include <fmt/core.h>
#include <sys/resource.h>

#include "core/io/clock.h"
#include "core/io/log.h"
#include "net/server/connection.h"
#include "net/server/connection_limiter.h"
#include "net/server/request_reader.h"

namespace trimtab::net {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using namespace std::chrono_literals;
using asio::ip::tcp;
using boost::system::error_code;
using Progress = Connection::Progress;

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
  ConnectionLimiter yet_to_ask{connections_of_a_kind()};
  ConnectionLimiter have_asked{connections_of_a_kind()};
  /// These hold memory too: a piece, or all of a long reply.
  ConnectionLimiter taking_pieces{(connections_of_a_kind() + 1) / 2};
  ConnectionLimiter taking_a_whole{(connections_of_a_kind() + 31) / 32};
  /// Clients that stop reading would each keep another cycle's decisions in memory.
  SharedPlaces sources_of_pieces{4};
};

/// How the request wants its response.
struct Manner {
  bool version_1_1 = true;
  bool keep_alive = false;
  bool head_only = false;
};

void append_head(std::string& out, const Response& response, const Manner& manner) {
  out.append(manner.version_1_1 ? "HTTP/1.1 " : "HTTP/1.0 ").append(std::to_string(response.status)) += ' ';
  out.append(http::obsolete_reason(http::int_to_status(response.status)));
  out.append("\r\nContent-Type: ").append(response.content_type) += "\r\nX-Content-Type-Options: nosniff\r\n";
  out += response.compression == Compression::gzip ? "Content-Encoding: gzip\r\n" : "";
  out += response.status == 405 ? "Allow: GET, HEAD\r\n" : "";
  if (manner.keep_alive != manner.version_1_1) {
    out += manner.keep_alive ? "Connection: keep-alive\r\n" : "Connection: close\r\n";
  }
  if (!response.rest) {
    out.append("Content-Length: ").append(std::to_string(response.body.size())) += "\r\n";
  } else if (manner.version_1_1) {
    out += "Transfer-Encoding: chunked\r\n";
  }
  out += "\r\n";
}

/// One connection. It lives for as long as a wait or a responder refers to it, and gives the others a turn
/// after each read and each piece.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(EventLoop& loop, Room& room, const Handler& handler, Connection connection)
      : connection_(std::move(connection)), room_(room), handler_(handler), timer_(loop) {}

  void start() {
    sit(room_.yet_to_ask);
    allow(first_request_timeout);
    watch_deadline();
    after<&Session::receive>(Progress::needs_input);
  }

 private:
  template <auto Step>
  void after(Progress progress) {
    if (progress != Progress::ended) {
      connection_.wait(progress, [self = shared_from_this()] { std::invoke(Step, *self); });
    }
  }

  // Setting a timer twice for each request would cost more than looking at the deadline now and then.
  void allow(Duration time) { deadline_ = steady_now() + time; }

  void watch_deadline() {
    if (const Duration left = deadline_ - steady_now(); left > Duration::zero()) {
      timer_.start(std::min(left, response_timeout), [this] { watch_deadline(); });
    } else {
      connection_.close();
    }
  }

  void sit(ConnectionLimiter& seats) {
    seat_.reset();
    seat_ = seats.take([this] { connection_.close(); });
  }

  void receive() {
    if (const auto bytes = connection_.receive()) {
      reader_.add(*bytes);
      read();
    } else {
      after<&Session::receive>(bytes.error());
    }
  }

  void read() {
    auto request = reader_.next();
    if (request && *request == nullptr) {
      after<&Session::receive>(Progress::needs_input);
      return;
    }
    allow(response_timeout);
    if (request) {
      dispatch(**request);
    } else {
      manner_ = {};
      write(std::move(request.error()));
    }
  }

  void dispatch(Request& request) {
    request.peer = connection_.peer();
    sit(room_.have_asked);
    manner_ = {request.version_1_1, request.keep_alive, request.method == "HEAD"};
    handler_(request, [self = shared_from_this()](Response response) { self->write(std::move(response)); });
  }

  void write(Response response) {
    // Without chunks, the end of the connection is that of the body.
    manner_.keep_alive = manner_.keep_alive && (!response.rest || manner_.version_1_1);
    before_.clear();
    append_head(before_, response, manner_);
    response_ = manner_.head_only ? Response() : std::move(response);
    send_piece(response_.rest != nullptr);
  }

  void send_piece(bool one_of_several) {
    std::string_view end;
    if (one_of_several && manner_.version_1_1) {
      const std::size_t size = response_.body.size();
      before_ += size > 0 ? fmt::format("{:x}\r\n", size) : "0\r\n";
      end = response_.rest || size == 0 ? "\r\n" : "\r\n0\r\n\r\n";
    }
    is_long_ = one_of_several || response_.body.size() > piece_size;
    if (is_long_) {
      sit(one_of_several ? room_.taking_pieces : room_.taking_a_whole);
    }
    source_seat_ = response_.rest
                       ? room_.sources_of_pieces.take(response_.made_from, [this] { connection_.close(); })
                       : nullptr;
    unsent_ = {before_, response_.body, end};
    send();
  }

  void send() {
    if (const Progress progress = connection_.send(unsent_); progress != Progress::done) {
      after<&Session::send>(progress);
    } else if (response_.rest) {
      after<&Session::next_piece>(Progress::needs_room);
    } else if (manner_.keep_alive) {
      await_request();
    }
  }

  void next_piece() {
    before_.clear();
    response_.body.clear();
    if (!response_.rest(response_.body)) {
      response_.rest = nullptr;
    }
    send_piece(true);
  }

  void await_request() {
    // An idle connection should keep none of it in memory.
    std::string().swap(response_.body);
    if (is_long_) {
      sit(room_.have_asked);
    }
    allow(idle_timeout);
    if (reader_.has_input()) {
      after<&Session::read>(Progress::needs_room);
    } else {
      after<&Session::receive>(Progress::needs_input);
    }
  }

  Connection connection_;
  Room& room_;
  ConnectionLimiter::Seat seat_;
  ConnectionLimiter::Seat source_seat_;
  const Handler& handler_;
  Instant deadline_;
  Timer timer_;
  RequestReader reader_;
  Manner manner_;
  /// What goes before the piece of the body that is being sent.
  std::string before_;
  Response response_;
  bool is_long_ = false;
  Connection::Parts unsent_;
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

  void set_identity(const ServerIdentity& identity) { identity_ = identity; }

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
    if (auto connection = Connection::adopt(loop_, socket.release(), identity_)) {
      std::make_shared<Session>(loop_, room_, handler_, std::move(*connection))->start();
    } else {
      log::debug("cannot serve a connection: {}", connection.error().message);
    }
  }

  EventLoop& loop_;
  Listener listener_;
  Handler handler_;
  Room room_;
  std::optional<ServerIdentity> identity_;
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
