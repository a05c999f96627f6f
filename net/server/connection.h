#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "core/result.h"
#include "net/event_loop.h"
#include "net/tls.h"

namespace trimtab::net {

/// An accepted socket, with or without TLS, on which no call blocks. Asio's TLS stream would go through the
/// loop three times for a request that is answered at once. The process has to ignore SIGPIPE.
class Connection {
 public:
  enum class Progress : std::uint8_t { done, needs_input, needs_room, ended };
  using Parts = std::array<std::string_view, 3>;

  /// Closes the descriptor in the end, also if it fails.
  static Result<Connection> adopt(EventLoop& loop, int descriptor,
                                  const std::optional<ServerIdentity>& identity);
  Connection(Connection&& other) noexcept;
  ~Connection();

  /// Some bytes, which last until this thread's next call. Nothing is kept back that `wait` would not see.
  tl::expected<std::string_view, Progress> receive();
  /// Removes from the parts what has been sent.
  Progress send(Parts& parts);
  /// For input or for room. Nothing is called if the connection is closed first.
  void wait(Progress need, std::function<void()> then);
  void close();
  /// Null without TLS.
  Peer* peer();

 private:
  struct State;

  explicit Connection(std::unique_ptr<State> state);
  Progress send_encrypted(Parts& parts);

  std::unique_ptr<State> state_;
};

}  // namespace trimtab::net
