#include "config/back_ends/source.h"

#include <algorithm>
#include <array>

#include "config/back_ends/access.h"
#include "core/notation/promql.h"
#include "core/text.h"
#include "net/url.h"

namespace trimtab::config {
namespace {

constexpr std::size_t most_urls = 8;
constexpr int most_concurrency = 1024;
/// Prometheus's lookback, after which a series has no value.
constexpr Duration longest_scrape_interval = std::chrono::minutes(5);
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

net::Parameters read_parameters(Section section) {
  net::Parameters parameters;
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
  settings.access = read_access(section, settings.urls, Purpose::query);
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

Result<std::string> parse_parameter_name(std::string_view name) {
  if (std::ranges::count(own_parameters, name) > 0) {
    return fail("the parameter {} is set by Trimtab, and cannot be configured", quote(name));
  }
  return std::string(name);
}

}  // namespace trimtab::config
