#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "net/client/http_client.h"

namespace trimtab::net {

/// Sends plain requests over connections that libcurl has opened and handed over. libcurl sets up each
/// request from nothing, which is most of what a small query costs. Names, proxies, TLS, compression and a
/// connection that turns out to be closed are still left to it.
class KeptConnections {
 public:
  /// Sends a request on a new connection, and has that adopted afterwards.
  using Connect = std::function<Transport::Transfer(ClientRequest, Duration time_left, Transport::Callback)>;

  /// `bytes_held` is as for a `ReplyBody`.
  KeptConnections(EventLoop& loop, std::size_t& bytes_held, Connect connect)
      : loop_(loop), bytes_held_(bytes_held), connect_(std::move(connect)) {}
  ~KeptConnections();
  KeptConnections(const KeptConnections&) = delete;
  KeptConnections& operator=(const KeptConnections&) = delete;

  static bool can_carry(const ClientRequest& request);
  Transport::Transfer send(ClientRequest request, Transport::Callback on_done);
  /// Takes a connection that has just carried a whole reply for that URL.
  void adopt(std::string_view url, int descriptor);

 private:
  class Link;
  class Exchange;

  void keep(std::shared_ptr<Link> link);
  void drop(Link* link);

  EventLoop& loop_;
  std::size_t& bytes_held_;
  Connect connect_;
  /// That which was used last is last.
  std::vector<std::shared_ptr<Link>> idle_;
};

}  // namespace trimtab::net
