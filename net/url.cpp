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

}  // namespace

std::string percent_encode(std::string_view text) {
  // To libcurl, a length of 0 means "up to the first NUL".
  if (text.empty()) {
    return {};
  }
  const CurlText encoded(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  return encoded ? encoded.get() : "";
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
