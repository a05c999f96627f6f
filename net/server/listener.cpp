#include "net/server/listener.h"

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

namespace trimtab::net {

Listener::Listener(std::shared_ptr<const int> descriptor, ListenAddress address)
    : descriptor_(std::move(descriptor)), address_(std::move(address)) {}

Result<Listener> Listener::open(const ListenAddress& address) {
  namespace ip = boost::asio::ip;
  try {
    boost::asio::io_context context;
    ip::tcp::acceptor acceptor(context, {ip::make_address(address.host), address.port});
    ListenAddress bound{address.host, acceptor.local_endpoint().port()};
    const auto close = [](const int* descriptor) {
      ::close(*descriptor);
      delete descriptor;
    };
    return Listener({new int(acceptor.release()), close}, std::move(bound));
  } catch (const boost::system::system_error& error) {
    return fail("cannot listen on {}: {}", address.text(), error.code().message());
  }
}

}  // namespace trimtab::net
