#include "config/address.h"

#include <charconv>
#include <memory>

#include <arpa/inet.h>
#include <curl/curl.h>

#include "core/text.h"

namespace trimtab::config {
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

bool has_part(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  const bool present = curl_url_get(url, part, &text, 0) == CURLUE_OK;
  curl_free(text);
  return present;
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
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
  if (error != std::errc{} || end != digits.end()) {
    return fail(R"({} is not an address and port such as "127.0.0.1:9789")", quote(text));
  }
  return parse_host(text.substr(0, colon)).map([&](std::string&& host) {
    return ListenAddress{std::move(host), port};
  });
}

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

}  // namespace trimtab::config
