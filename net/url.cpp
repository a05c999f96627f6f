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

bool has_part(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  const bool present = curl_url_get(url, part, &text, 0) == CURLUE_OK;
  curl_free(text);
  return present;
}

}  // namespace

// libcurl is the judge, since it is what will use the URL. A second parser could find another host in it.
Result<std::string> parse_url(std::string_view text) {
  std::string written(trim(text));
  if (const std::string lowered = lower_case(written);
      !lowered.starts_with("http://") && !lowered.starts_with("https://")) {
    return fail("the URL must start with http:// or https://");
  }
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  const CURLUcode code = written.find('\0') == std::string::npos
                             ? curl_url_set(url.get(), CURLUPART_URL, written.c_str(), 0)
                             : CURLUE_MALFORMED_INPUT;
  if (code != CURLUE_OK) {
    return fail("the URL is not valid: {}", curl_url_strerror(code));
  }
  if (has_part(url.get(), CURLUPART_USER) || has_part(url.get(), CURLUPART_PASSWORD)) {
    return fail("the URL must not hold a user name or a password");
  }
  return written;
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

std::optional<std::string> query_parameter(std::string_view query, std::string_view name) {
  for (const std::string_view parameter : split(query, '&')) {
    const std::size_t equals = parameter.find('=');
    if (form_decode(parameter.substr(0, equals)) == name) {
      return equals == std::string_view::npos ? "" : form_decode(parameter.substr(equals + 1));
    }
  }
  return std::nullopt;
}

}  // namespace trimtab::net
