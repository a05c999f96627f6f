#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/result.h"

namespace trimtab::net {

struct ListenAddress {
  /// A numeric IPv4 or IPv6 address.
  std::string host;
  /// 0 asks for any free port.
  std::uint16_t port = 0;

  std::string text() const;
  /// Whether listening on one keeps the other from being used.
  bool overlaps(const ListenAddress& other) const;
  bool operator==(const ListenAddress&) const = default;
};

/// `127.0.0.1:9789`, `[::1]:9789`, `localhost:9789`, or `:9789` for every IPv4 interface.
Result<ListenAddress> parse_listen_address(std::string_view text);

}  // namespace trimtab::net
