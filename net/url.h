#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/result.h"

namespace trimtab::net {

using Parameters = std::vector<std::pair<std::string, std::string>>;

/// An http or https URL. The error never repeats it, since it may hold a password.
Result<std::string> parse_url(std::string_view text);
/// One that paths can be appended to.
Result<std::string> parse_base_url(std::string_view text);

enum class UserInUrl : std::uint8_t { refused, allowed };

/// An http, https or socks5 URL, as libcurl takes it.
Result<std::string> parse_proxy_url(std::string_view text, UserInUrl user);

bool is_https(std::string_view url);

/// Each is as it is sent, and empty if the URL has none.
struct UrlParts {
  std::string host;
  std::string port;
  std::string path;
  std::string query;

  /// The value of a `Host` header.
  std::string authority() const { return port.empty() ? host : host + ':' + port; }
};

UrlParts split_url(const std::string& url);
std::string with_host(const std::string& url, const std::string& host);

std::string percent_decode(std::string_view text);

/// The decoded parts of a path between its slashes; a closing slash adds none.
std::vector<std::string> path_segments(std::string_view path);

/// As a query string or a form, and back.
std::string encode_parameters(const Parameters& parameters);
Parameters query_parameters(std::string_view query);

/// The decoded value of the first parameter of that name in a query string.
std::optional<std::string> query_parameter(std::string_view query, std::string_view name);

}  // namespace trimtab::net
