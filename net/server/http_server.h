#pragma once

#include <memory>
#include <optional>

#include "net/event_loop.h"
#include "net/server/http_message.h"
#include "net/server/listener.h"
#include "net/tls.h"

namespace trimtab::net {

/// A read-only HTTP/1.1 server with keep-alive. Its connections last until the loop is destroyed, so the
/// loop must not run again once the server or what the handler uses is gone.
class HttpServer {
 public:
  /// With an identity it speaks TLS.
  HttpServer(EventLoop& loop, Listener listener, Handler handler,
             std::optional<ServerIdentity> identity = {});
  ~HttpServer();

  /// For connections from now on.
  void set_identity(const ServerIdentity& identity);

 private:
  class Acceptor;
  std::unique_ptr<Acceptor> acceptor_;
};

}  // namespace trimtab::net
