#include "config/schema/source.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/promql.h"
#include "core/text.h"
#include "net/url.h"

namespace trimtab::config {
namespace {

constexpr std::size_t most_urls = 8;
constexpr int most_concurrency = 1024;
/// Prometheus's lookback, after which a series has no value.
constexpr Duration longest_scrape_interval = std::chrono::minutes(5);
constexpr std::array<std::string_view, 5> own_headers{"accept", "content-length", "content-type", "expect",
                                                      "transfer-encoding"};
constexpr std::array<std::string_view, 6> own_parameters{"query", "time", "start", "end", "step", "timeout"};

std::vector<std::string> read_urls(Section& section) {
  std::vector<std::string> urls;
  for (const std::string& text : section.texts("url")) {
    if (auto url = net::parse_base_url(text)) {
      urls.push_back(std::move(*url));
    } else {
      section.report("url", "`url`: " + url.error().message);
    }
  }
  if (urls.size() > most_urls) {
    section.report("url", fmt::format("`url` has more than {} entries", most_urls));
  }
  return urls;
}

bool is_header_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  });
}

// No message repeats a value, which may be a secret.
std::vector<std::string> read_headers(Section section, bool has_credentials) {
  std::vector<std::string> headers;
  for (const std::string_view name : section.keys()) {
    if (const auto parsed = parse_header_name(name); !parsed) {
      section.report(name, parsed.error().message);
    } else if (has_credentials && lower_case(name) == "authorization") {
      section.report(name, "this header contradicts `bearer_token_file` or `basic_auth`");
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

std::vector<std::pair<std::string, std::string>> read_parameters(Section section) {
  std::vector<std::pair<std::string, std::string>> parameters;
  for (const std::string_view name : section.keys()) {
    if (const auto parsed = parse_parameter_name(name); !parsed) {
      section.report(name, parsed.error().message);
    }
    for (std::string& value : section.words(name)) {
      parameters.emplace_back(name, std::move(value));
    }
  }
  return parameters;
}

query::BasicAuth read_basic_auth(Section section) {
  section.require({"password_file"});
  query::BasicAuth settings{section.text("username").value_or(""), section.path("username_file").value_or(""),
                            section.path("password_file").value_or("")};
  if (section.has("username") == section.has("username_file")) {
    section.report_missing("`basic_auth` needs one of `username` and `username_file`");
  }
  section.finish();
  return settings;
}

query::ClientTls read_tls(Section section) {
  query::ClientTls settings{section.path("ca_file").value_or(""), section.path("cert_file").value_or(""),
                            section.path("key_file").value_or(""), section.text("server_name").value_or(""),
                            !section.flag("insecure_skip_verify")};
  if (section.has("cert_file") != section.has("key_file")) {
    section.report_missing("`cert_file` and `key_file` go together");
  }
  if (!settings.server_name.empty() && !is_dns_subdomain(lower_case(settings.server_name))) {
    section.report("server_name", fmt::format("{} is not a host's name", quote(settings.server_name)));
  }
  section.finish();
  return settings;
}

void read_access(Section& section, query::Prometheus& settings) {
  settings.bearer_token_file = section.path("bearer_token_file").value_or("");
  if (section.has("basic_auth")) {
    settings.basic_auth = read_basic_auth(section.table("basic_auth"));
    section.report_unused("bearer_token_file", "a source without `basic_auth`");
  }
  settings.headers =
      read_headers(section.table("headers"), settings.basic_auth || !settings.bearer_token_file.empty());
  settings.tls = read_tls(section.table("tls"));
  const auto is_plain = [](const std::string& url) { return lower_case(url).starts_with("http:"); };
  if (!settings.urls.empty() && std::ranges::all_of(settings.urls, is_plain)) {
    section.report_unused("tls", "a URL that starts with https://");
  }
}

void read_transfers(Section& section, query::Prometheus& settings) {
  if (const auto most = section.integer("max_concurrency", 1, most_concurrency)) {
    settings.max_concurrency = static_cast<std::size_t>(*most);
  }
  if (const auto skew = section.duration("max_clock_skew", std::chrono::seconds(1));
      skew || section.is_unset("max_clock_skew")) {
    settings.max_clock_skew = skew;
  }
  settings.compression = section.choice<net::Compression>("compression").value_or(settings.compression);
}

query::Prometheus read_prometheus(Section section, std::string_view path, Duration interval) {
  if (!section.has("url")) {
    section.report_missing(fmt::format("`{}.url` is required", path));
  }
  query::Prometheus settings{.urls = read_urls(section),
                             .parameters = read_parameters(section.table("params"))};
  settings.timeout = section.duration("timeout", Duration(1)).value_or(std::min(settings.timeout, interval));
  if (settings.timeout > interval) {
    section.report("timeout", fmt::format("`timeout` ({}) is longer than `interval` ({})",
                                          format_duration(settings.timeout), format_duration(interval)));
  }
  read_access(section, settings);
  read_transfers(section, settings);
  settings.scrape_interval = section.duration("scrape_interval", Duration(1), longest_scrape_interval);
  settings.selector = section.parsed("selector", parse_matchers).value_or("");
  settings.ignored_warnings = section.texts("ignore_warnings");
  if (std::ranges::any_of(settings.ignored_warnings,
                          [](const std::string& text) { return trim(text).empty(); })) {
    section.report("ignore_warnings", "an empty text in `ignore_warnings` would be part of every warning");
  }
  section.finish();
  return settings;
}

}  // namespace

query::Sources read_sources(Section& root, Duration interval) {
  query::Sources sources{{"", read_prometheus(root.table("prometheus"), "prometheus", interval)}};
  Section section = root.table("source");
  for (const std::string_view name : section.keys()) {
    if (name.empty()) {
      section.report(name, "a source needs a name");
    } else if (section.has(name)) {
      sources.emplace(name,
                      read_prometheus(section.table(name), query::key_of_source(printable(name)), interval));
    }
  }
  return sources;
}

Result<std::string> parse_header_name(std::string_view name) {
  if (!is_header_name(name) || std::ranges::count(own_headers, lower_case(name)) > 0) {
    return fail("{} is not a header that can be set", quote(name));
  }
  return std::string(name);
}

Result<std::string> parse_parameter_name(std::string_view name) {
  if (std::ranges::count(own_parameters, name) > 0) {
    return fail("the parameter {} is Trimtab's to set", quote(name));
  }
  return std::string(name);
}

}  // namespace trimtab::config
