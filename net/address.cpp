#include "net/address.h"

#include <arpa/inet.h>

#include "core/number.h"
#include "core/text.h"

namespace trimtab::net {
namespace {

Result<std::string> parse_host(std::string_view text) {
  if (text.empty()) {
    return "0.0.0.0";
  }
  if (text == "localhost") {
    return "127.0.0.1";
  }
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  std::string host(bracketed ? text.substr(1, text.size() - 2) : text);
  in6_addr parsed{};
  if (host.find('\0') != std::string::npos ||
      ::inet_pton(bracketed ? AF_INET6 : AF_INET, host.c_str(), &parsed) != 1) {
    return fail("{} is not an IP address such as 127.0.0.1 or [::1]", quote(text));
  }
  return host;
}

}  // namespace

std::string ListenAddress::text() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

bool ListenAddress::overlaps(const ListenAddress& other) const {
  const auto covers = [](const std::string& wide, const std::string& narrow) {
    return wide == narrow || wide == "::" || (wide == "0.0.0.0" && narrow.find(':') == std::string::npos);
  };
  return port != 0 && port == other.port && (covers(host, other.host) || covers(other.host, host));
}

Result<ListenAddress> parse_listen_address(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const std::string_view digits = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  const auto port = parse_number<std::uint16_t>(digits);
  if (!port) {
    return fail(R"({} is not an address and port such as "127.0.0.1:9789")", quote(text));
  }
  return parse_host(text.substr(0, colon)).map([&](std::string&& host) {
    return ListenAddress{std::move(host), *port};
  });
}

}  // namespace trimtab::net
