#include "net/client/proxy.h"

#include <vector>

#include "core/text.h"
#include "net/url.h"

namespace trimtab::net {
namespace {

/// Go takes `*.example.com`, and libcurl only `.example.com`.
std::string without_wildcards(std::string_view no_proxy) {
  std::vector<std::string> hosts;
  for (const std::string_view entry : split(no_proxy, ',')) {
    const std::string_view host = trim(entry);
    hosts.emplace_back(host.substr(host.starts_with("*.") ? 1 : 0));
  }
  return join(hosts, ",");
}

Result<std::string> proxy_in(const Environment& environment, const char* name, const char* other_name) {
  const std::string value = or_variable("", environment, {name, other_name});
  if (value.empty()) {
    return value;
  }
  return parse_proxy_url(value.find("://") == std::string::npos ? "http://" + value : value,
                         UserInUrl::allowed)
      .map_error([&](const Error& error) { return Error{fmt::format("{}: {}", name, error.message)}; });
}

}  // namespace

const std::string& Proxy::url_for(std::string_view request_url) const {
  return is_https(request_url) ? for_https : for_http;
}

Proxy proxy_at(const std::string& url, std::string_view no_proxy) {
  return {url, url, without_wildcards(no_proxy)};
}

Result<Proxy> proxy_of(const Environment& environment) {
  const auto for_http = proxy_in(environment, "HTTP_PROXY", "http_proxy");
  const auto for_https = proxy_in(environment, "HTTPS_PROXY", "https_proxy");
  if (!for_http || !for_https) {
    return forward_error(for_http ? for_https : for_http);
  }
  return Proxy{*for_http, *for_https,
               without_wildcards(or_variable("", environment, {"NO_PROXY", "no_proxy"}))};
}

}  // namespace trimtab::net
