#pragma once

#include <string>
#include <string_view>

#include "core/result.h"
#include "net/environment.h"

namespace trimtab::net {

struct Proxy {
  /// By the scheme of the request. An empty one is not used.
  std::string for_http;
  std::string for_https;
  /// The hosts, domains and CIDR ranges that are reached directly, between commas.
  std::string no_proxy;

  const std::string& url_for(std::string_view request_url) const;
  bool operator==(const Proxy&) const = default;
};

/// One proxy for both schemes.
Proxy proxy_at(const std::string& url, std::string_view no_proxy = "");
/// From the variables that Go's programs, such as Prometheus and kubectl, go by.
Result<Proxy> proxy_of(const Environment& environment);

}  // namespace trimtab::net
