#include "net/url.h"

#include <algorithm>
#include <memory>

#include <curl/curl.h>

#include "core/text.h"

namespace trimtab::net {
namespace {

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

std::string form_decode(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return percent_decode(spaced);
}

/// libcurl is the judge of a URL, since it is what will use it. A second parser could find another host in
/// it.
class CurlUrl {
 public:
  CURLUcode set(CURLUPart part, const std::string& text) {
    return text.find('\0') == std::string::npos
               ? curl_url_set(url_.get(), part, text.c_str(), CURLU_NON_SUPPORT_SCHEME)
               : CURLUE_MALFORMED_INPUT;
  }

  std::optional<std::string> get(CURLUPart part, unsigned flags = 0) const {
    char* text = nullptr;
    curl_url_get(url_.get(), part, &text, flags);
    const CurlText owned(text, curl_free);
    return text != nullptr ? std::optional<std::string>(text) : std::nullopt;
  }

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url_{curl_url(), curl_url_cleanup};
};

Result<std::string> check_url(std::string written, UserInUrl user) {
  CurlUrl url;
  if (const CURLUcode code = url.set(CURLUPART_URL, written); code != CURLUE_OK) {
    return fail("the URL is not valid: {}", curl_url_strerror(code));
  }
  if (user == UserInUrl::refused && (url.get(CURLUPART_USER) || url.get(CURLUPART_PASSWORD))) {
    return fail("the URL must not hold a user name or a password");
  }
  return written;
}

std::string scheme_of(std::string_view url) {
  const std::size_t end = url.find("://");
  return end == std::string_view::npos ? "" : lower_case(url.substr(0, end));
}

}  // namespace

Result<std::string> parse_url(std::string_view text) {
  text = trim(text);
  if (scheme_of(text) != "http" && !is_https(text)) {
    return fail("the URL must start with http:// or https://");
  }
  return check_url(std::string(text), UserInUrl::refused);
}

Result<std::string> parse_proxy_url(std::string_view text, UserInUrl user) {
  text = trim(text);
  const std::string scheme = scheme_of(text);
  // Go's clients leave it to a SOCKS proxy to look up names, and libcurl does so only for socks5h.
  if (scheme == "socks5" || scheme == "socks5h") {
    return check_url(fmt::format("socks5h{}", text.substr(scheme.size())), user);
  }
  if (scheme != "http" && scheme != "https") {
    return fail("a proxy's URL must start with http://, https:// or socks5://");
  }
  return check_url(std::string(text), user);
}

bool is_https(std::string_view url) {
  return scheme_of(url) == "https";
}

UrlParts split_url(const std::string& url) {
  CurlUrl parsed;
  parsed.set(CURLUPART_URL, url);
  return {parsed.get(CURLUPART_HOST).value_or(""),
          parsed.get(CURLUPART_PORT, CURLU_NO_DEFAULT_PORT).value_or(""),
          parsed.get(CURLUPART_PATH).value_or(""), parsed.get(CURLUPART_QUERY).value_or("")};
}

std::string with_host(const std::string& url, const std::string& host) {
  CurlUrl parsed;
  parsed.set(CURLUPART_URL, url);
  parsed.set(CURLUPART_HOST, host);
  return parsed.get(CURLUPART_URL).value_or(url);
}

Result<std::string> parse_base_url(std::string_view text) {
  return parse_url(text).and_then([](std::string&& base) -> Result<std::string> {
    if (base.find_first_of("?#") != std::string::npos) {
      return fail("the URL must end with its path, without ? or #");
    }
    base.erase(base.find_last_not_of('/') + 1);
    return std::move(base);
  });
}

std::string percent_decode(std::string_view text) {
  if (text.find('%') == std::string_view::npos) {
    return std::string(text);
  }
  int length = 0;
  const CurlText decoded(curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &length),
                         curl_free);
  return decoded ? std::string(decoded.get(), static_cast<std::size_t>(length)) : "";
}

std::vector<std::string> path_segments(std::string_view path) {
  path.remove_prefix(path.starts_with('/') ? 1 : 0);
  path.remove_suffix(path.ends_with('/') ? 1 : 0);
  std::vector<std::string> segments;
  if (!path.empty()) {
    const auto parts = split(path, '/');
    segments.reserve(parts.size());
    std::ranges::transform(parts, std::back_inserter(segments), percent_decode);
  }
  return segments;
}

std::string encode_parameters(const Parameters& parameters) {
  std::string text;
  for (const auto& [name, value] : parameters) {
    text += fmt::format("{}{}={}", text.empty() ? "" : "&", percent_encode(name), percent_encode(value));
  }
  return text;
}

Parameters query_parameters(std::string_view query) {
  Parameters parameters;
  for (const std::string_view parameter : split(query, '&')) {
    if (const std::size_t equals = parameter.find('='); !parameter.empty()) {
      parameters.emplace_back(
          form_decode(parameter.substr(0, equals)),
          equals == std::string_view::npos ? "" : form_decode(parameter.substr(equals + 1)));
    }
  }
  return parameters;
}

std::optional<std::string> query_parameter(std::string_view query, std::string_view name) {
  const Parameters parameters = query_parameters(query);
  const auto found = std::ranges::find(parameters, name, &Parameters::value_type::first);
  return found != parameters.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace trimtab::net
