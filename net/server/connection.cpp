#include "net/server/connection.h"

#include <algorithm>
#include <string>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <unistd.h>

#include "core/io/log.h"

namespace trimtab::net {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using ConnectedSocket = asio::posix::basic_stream_descriptor<asio::io_context::executor_type>;
using Progress = Connection::Progress;

constexpr std::size_t record_size = SSL3_RT_MAX_PLAIN_LENGTH;

/// After a call that did nothing.
Progress progress_of(const SSL* tls) {
  const int error = SSL_get_error(tls, 0);
  if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE) {
    return error == SSL_ERROR_WANT_READ ? Progress::needs_input : Progress::needs_room;
  }
  if (const std::string reason = take_tls_error(); SSL_is_init_finished(tls) == 0) {
    log::debug("TLS handshake failed: {}", reason);
  }
  return Progress::ended;
}

std::size_t size_of(const Connection::Parts& parts) {
  return parts[0].size() + parts[1].size() + parts[2].size();
}

void remove_sent(Connection::Parts& parts, std::size_t sent) {
  for (std::string_view& part : parts) {
    const std::size_t size = std::min(sent, part.size());
    part.remove_prefix(size);
    sent -= size;
  }
}

/// For the length of one call.
std::array<char, record_size>& scratch() {
  thread_local std::array<char, record_size> bytes;
  return bytes;
}

}  // namespace

struct Connection::State {
  ConnectedSocket socket;
  std::unique_ptr<SSL, decltype(&SSL_free)> tls{nullptr, SSL_free};
  std::optional<Peer> peer;
};

Result<Connection> Connection::adopt(EventLoop& loop, int descriptor,
                                     const std::optional<ServerIdentity>& identity) {
  auto state = std::make_unique<State>(State{ConnectedSocket(loop.context())});
  error_code error;
  if (state->socket.assign(descriptor, error)) {
    ::close(descriptor);
  }
  if (error || state->socket.non_blocking(true, error)) {
    return fail("{}", error.message());
  }
  if (identity) {
    state->tls.reset(SSL_new(identity->context()));
    SSL* const tls = state->tls.get();
    if (tls == nullptr || SSL_set_fd(tls, descriptor) != 1) {
      return fail("{}", take_tls_error());
    }
    SSL_set_accept_state(tls);
    SSL_set_mode(tls, SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    // A stream of records without data would otherwise keep the thread in one call.
    SSL_clear_mode(tls, SSL_MODE_AUTO_RETRY);
    state->peer.emplace(tls);
  }
  return Connection(std::move(state));
}

Connection::Connection(std::unique_ptr<State> state) : state_(std::move(state)) {}

Connection::Connection(Connection&& other) noexcept = default;

Connection::~Connection() = default;

tl::expected<std::string_view, Progress> Connection::receive() {
  // OpenSSL knows only the descriptor's number, which may be another's by now.
  if (!state_->socket.is_open()) {
    return tl::unexpected(Progress::ended);
  }
  auto& bytes = scratch();
  std::size_t size = 0;
  if (SSL* const tls = state_->tls.get()) {
    ERR_clear_error();
    if (SSL_read_ex(tls, bytes.data(), bytes.size(), &size) != 1) {
      return tl::unexpected(progress_of(tls));
    }
    return std::string_view(bytes.data(), size);
  }
  error_code error;
  size = state_->socket.read_some(asio::buffer(bytes), error);
  if (error) {
    return tl::unexpected(error == asio::error::would_block ? Progress::needs_input : Progress::ended);
  }
  return std::string_view(bytes.data(), size);
}

Progress Connection::send(Parts& parts) {
  if (!state_->socket.is_open()) {
    return Progress::ended;
  }
  if (state_->tls) {
    return send_encrypted(parts);
  }
  error_code error;
  const std::array buffers{asio::buffer(parts[0]), asio::buffer(parts[1]), asio::buffer(parts[2])};
  remove_sent(parts, state_->socket.write_some(buffers, error));
  if (error && error != asio::error::would_block) {
    return Progress::ended;
  }
  return size_of(parts) == 0 ? Progress::done : Progress::needs_room;
}

// A record that has to wait is made again of the same bytes, as OpenSSL demands.
Progress Connection::send_encrypted(Parts& parts) {
  auto& record = scratch();
  std::size_t size = 0;
  for (const std::string_view part : parts) {
    size += part.copy(record.data() + size, record.size() - size);
  }
  ERR_clear_error();
  if (size > 0 && SSL_write_ex(state_->tls.get(), record.data(), size, &size) != 1) {
    return progress_of(state_->tls.get());
  }
  remove_sent(parts, size);
  return size_of(parts) == 0 ? Progress::done : Progress::needs_room;
}

void Connection::wait(Progress need, std::function<void()> then) {
  state_->socket.async_wait(
      need == Progress::needs_input ? ConnectedSocket::wait_read : ConnectedSocket::wait_write,
      [then = std::move(then)](error_code error) {
        if (!error) {
          then();
        }
      });
}

void Connection::close() {
  error_code ignored;
  std::ignore = state_->socket.close(ignored);
}

Peer* Connection::peer() {
  return state_->peer ? &*state_->peer : nullptr;
}

}  // namespace trimtab::net
