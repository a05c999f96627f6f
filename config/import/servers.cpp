#include "config/import/servers.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/text.h"
#include "net/url.h"

namespace trimtab::config {
namespace {

/// Any other may hold a secret.
constexpr std::array<std::string_view, 3> plain_headers{"x-scope-orgid", "thanos-tenant", "x-client-id"};
constexpr std::array<std::string_view, 8> plain_parameters{
    "namespace",      "tenant",      "dedup", "partial_response", "max_source_resolution",
    "lookback_delta", "extra_label", "engine"};

/// KEDA writes these as `a=1,b=2`.
Labels import_pairs(const Fields& written, std::span<const std::string_view> plain, Draft& signal) {
  Labels pairs;
  bool is_whole = true;
  const std::string text = written.text();
  for (const std::string_view pair : split(text, ',')) {
    const std::size_t equals = pair.find('=');
    const std::string_view key = trim(pair.substr(0, equals));
    if (equals != std::string_view::npos && std::ranges::count(plain, lower_case(key)) > 0) {
      pairs.emplace(key, trim(pair.substr(equals + 1)));
    } else {
      is_whole = is_whole && pair.empty();
    }
  }
  if (!is_whole) {
    signal.note(
        fmt::format("Some of `{}` may be secret, and is not copied. Add it to the source's configuration.",
                    written.path()));
  }
  return pairs;
}

void write_pairs(const Labels& pairs, std::string_view key, Draft& source) {
  for (const auto& [name, value] : pairs) {
    source.table(key).set(name, value);
  }
}

}  // namespace

std::string import_url(std::string_view written, Draft& noted) {
  std::string url(written);
  const std::size_t scheme = url.find("://");
  const std::size_t host = scheme == std::string::npos ? 0 : scheme + 3;
  if (const std::size_t at = url.rfind('@'); at != std::string::npos && at >= host) {
    url.erase(host, at + 1 - host);
  }
  url.erase(std::min(url.find_first_of("?#"), url.size()));
  if (url != written) {
    noted.note(
        "The server's address has credentials or parameters in it, which are not copied. Add them to the "
        "source's configuration.");
  }
  const auto parsed = net::parse_base_url(scheme == std::string::npos ? "http://" + url : url);
  if (!parsed || url.find('$') != std::string::npos) {
    noted.note(fmt::format("The server's address is missing, or is not a URL, so {} is used in its place.",
                           Server().url));
    return Server().url;
  }
  return *parsed;
}

Server import_server(const Fields& metadata, Draft& signal) {
  Server server{import_url(metadata["serverAddress"].text(), signal),
                import_pairs(metadata["customHeaders"], plain_headers, signal),
                import_pairs(metadata["queryParameters"], plain_parameters, signal),
                metadata["unsafeSsl"].flag().value_or(false)};
  server.skips_verification = server.skips_verification && server.url.starts_with("https:");
  if (const std::string name_space = metadata["namespace"].text(); !name_space.empty()) {
    server.parameters["namespace"] = name_space;
  }
  if (const std::string tenant = metadata["cortexOrgID"].text(); !tenant.empty()) {
    server.headers["X-Scope-OrgID"] = tenant;
  }
  if (metadata["timeout"].exists()) {
    signal.note("`timeout` is left out: the source has one for all its queries.");
  }
  return server;
}

std::string Servers::name_at(std::size_t index) {
  return index == 0 ? "" : fmt::format("server-{}", index + 1);
}

std::string Servers::name_of(const Server& server) {
  const auto index = static_cast<std::size_t>(std::ranges::find(all_, server) - all_.begin());
  if (index == all_.size()) {
    all_.push_back(server);
  }
  return name_at(index);
}

void Servers::write_to(Draft& file) const {
  if (all_.empty()) {
    file.table("prometheus")
        .set("url", Server().url)
        .note("Nothing that was imported names a Prometheus. Put yours here.");
  }
  for (std::size_t index = 0; const Server& server : all_) {
    const std::string name = name_at(index++);
    Draft& source = name.empty() ? file.table("prometheus") : file.table("source").table(name);
    source.set("url", server.url);
    write_pairs(server.headers, "headers", source);
    write_pairs(server.parameters, "params", source);
    if (server.skips_verification) {
      source.table("tls").set("insecure_skip_verify", true);
    }
  }
}

std::vector<std::string> Servers::describe() const {
  std::vector<std::string> sentences;
  for (const Server& server : all_) {
    const std::string name = name_at(sentences.size());
    const bool has_more = server != Server{server.url};
    sentences.push_back(fmt::format(
        "{} has to be {}{}.", name.empty() ? "The administrator's default source" : "The source " + name,
        server.url,
        has_more ? ", with the headers, parameters or TLS settings that `--format toml` shows" : ""));
  }
  return sentences;
}

}  // namespace trimtab::config
