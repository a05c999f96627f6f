#include "config/back_ends/access.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/text.h"
#include "net/url.h"

namespace trimtab::config {
namespace {

constexpr std::array<std::string_view, 5> own_headers{"accept", "content-length", "content-type", "expect",
                                                      "transfer-encoding"};
constexpr std::array<std::string_view, 2> own_write_headers{"content-encoding",
                                                            "x-prometheus-remote-write-version"};
constexpr std::array<std::string_view, 2> signature_headers{"x-amz-date", "x-amz-security-token"};

bool is_header_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  });
}

/// `credentials` is the key that gives them, or is empty.
Result<void> check_header(std::string_view name, std::string_view credentials, Purpose purpose) {
  const std::string lowered = lower_case(name);
  if (purpose == Purpose::write && std::ranges::count(own_write_headers, lowered) > 0) {
    return fail("{} is not a header that can be set", quote(name));
  }
  if ((!credentials.empty() && lowered == "authorization") ||
      (credentials == "sigv4" && std::ranges::count(signature_headers, lowered) > 0)) {
    return fail("this header contradicts `{}`", credentials);
  }
  return parse_header_name(name).map([](const std::string& /*fit*/) {});
}

// No message repeats a value, which may be a secret.
std::vector<std::string> read_headers(Section section, std::string_view credentials, Purpose purpose) {
  std::vector<std::string> headers;
  for (const std::string_view name : section.keys()) {
    if (const auto checked = check_header(name, credentials, purpose); !checked) {
      section.report(name, checked.error().message);
    }
    for (const std::string& value : section.words(name)) {
      if (trim(value).empty() || printable(value, value.size()) != value) {
        section.report(name, "a header's value must be one line of text");
      }
      headers.push_back(fmt::format("{}: {}", name, value));
    }
  }
  return headers;
}

net::BasicAuth read_basic_auth(Section section) {
  section.require({"password_file"});
  net::BasicAuth settings{section.text("username").value_or(""), section.path("username_file").value_or(""),
                          section.path("password_file").value_or("")};
  if (section.has("username") == section.has("username_file")) {
    section.report_missing("`basic_auth` needs one of `username` and `username_file`");
  }
  section.finish();
  return settings;
}

/// Empty if there is none. Any further one is reported.
std::string_view credentials_key(Section& section) {
  std::string_view found;
  for (const char* key : {"basic_auth", "bearer_token_file", "sigv4", "google_iam", "azuread", "oauth2"}) {
    if (!found.empty()) {
      section.report_unused(key, fmt::format("a server without `{}`", found));
    } else if (section.has(key)) {
      found = key;
    }
  }
  return found;
}

net::Authentication read_authentication(Section& section, std::string_view key, Purpose purpose) {
  if (key == "basic_auth") {
    return read_basic_auth(section.table(key));
  }
  if (key == "sigv4") {
    return read_sigv4(section.table(key));
  }
  if (key == "google_iam") {
    return read_google_iam(section.table(key), purpose);
  }
  if (key == "azuread") {
    return read_azuread(section.table(key), purpose);
  }
  if (key == "oauth2") {
    return read_oauth2(section.table(key));
  }
  const auto path = section.path("bearer_token_file").value_or("");
  return path.empty() ? net::Authentication() : net::BearerTokenFile{path};
}

Result<std::string> parse_configured_proxy(std::string_view text) {
  return net::parse_proxy_url(text, net::UserInUrl::refused).map_error([&](Error error) {
    if (net::parse_proxy_url(text, net::UserInUrl::allowed)) {
      error.message += "; put it in HTTPS_PROXY, and set `proxy_from_environment`";
    }
    return error;
  });
}

void read_proxy(Section& section, net::Access& access) {
  const auto url = section.parsed("proxy_url", parse_configured_proxy);
  const std::string no_proxy = join(section.texts("no_proxy"), ",");
  if (!section.has("proxy_url")) {
    section.report_unused("no_proxy", "`proxy_url`");
  }
  if (section.flag("proxy_from_environment")) {
    section.report_unused("proxy_url", "a server without `proxy_from_environment`");
    access.proxy = net::ProxyFromEnvironment();
  } else if (url) {
    access.proxy = net::proxy_at(*url, no_proxy);
  }
}

}  // namespace

net::Access read_access(Section& section, std::span<const std::string> urls, Purpose purpose) {
  const std::string_view credentials = credentials_key(section);
  net::Access access{read_headers(section.table("headers"), credentials, purpose),
                     read_authentication(section, credentials, purpose), read_tls(section.table("tls"))};
  if (!urls.empty() && std::ranges::none_of(urls, net::is_https)) {
    section.report_unused("tls", "a URL that starts with https://");
  }
  read_proxy(section, access);
  return access;
}

Result<std::string> parse_header_name(std::string_view name) {
  if (!is_header_name(name) || std::ranges::count(own_headers, lower_case(name)) > 0) {
    return fail("{} is not a header that can be set", quote(name));
  }
  return std::string(name);
}

}  // namespace trimtab::config
