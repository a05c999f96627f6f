#include "config/load.h"

#include <algorithm>
#include <array>
#include <set>

#include "config/autoscalers/terms_schema.h"
#include "config/back_ends/remote_write.h"
#include "config/back_ends/source.h"
#include "config/document/section.h"
#include "config/document/toml.h"
#include "config/schema/budget.h"
#include "config/schema/policy.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

using namespace std::chrono_literals;

log::Settings read_log(Section section) {
  log::Settings settings;
  settings.level = section.choice<log::Level>("level").value_or(settings.level);
  settings.format = section.choice<log::Format>("format").value_or(settings.format);
  section.finish();
  return settings;
}

kube::LeaseSettings read_lease(Section section) {
  kube::LeaseSettings lease{.name_space = section.text("namespace")};
  lease.name = section.text("name").value_or(lease.name);
  if (!is_dns_subdomain(lease.name)) {
    section.report("name", fmt::format("{} is not a valid Kubernetes name", quote(lease.name)));
  }
  if (lease.name_space && !is_dns_label(*lease.name_space)) {
    section.report("namespace",
                   fmt::format("{} is not a valid Kubernetes namespace", quote(*lease.name_space)));
  }
  section.finish();
  return lease;
}

PodWatching read_kubernetes(Section section, Settings& settings) {
  settings.kubernetes = {section.path("kubeconfig")};
  settings.lease = read_lease(section.table("lease"));
  const FreezeFollowing freezes =
      section.is_unset("freeze") ? FreezeFollowing::never : FreezeFollowing::if_allowed;
  settings.freezes = section.flag("freeze") ? FreezeFollowing::always : freezes;
  const PodWatching unless_set = section.is_unset("pods") ? PodWatching::never : PodWatching::if_needed;
  const PodWatching pods = section.flag("pods") ? PodWatching::always : unless_set;
  section.finish();
  return pods;
}

std::optional<ExternalMetrics> read_external_metrics(Section& root, const net::ListenAddress& server,
                                                     const kube::ClusterSettings& cluster) {
  if (!root.has("external_metrics")) {
    return std::nullopt;
  }
  if (!root.has("kubernetes")) {
    root.report("external_metrics", "[external_metrics] needs [kubernetes], to check who is calling");
  }
  Section section = root.table("external_metrics");
  section.require({"listen", "cert_file", "key_file"});
  ExternalMetrics settings{section.parsed("listen", net::parse_listen_address).value_or(net::ListenAddress{}),
                           section.path("cert_file").value_or(""), section.path("key_file").value_or(""),
                           cluster};
  if (settings.listen.overlaps(server)) {
    section.report("listen", "`external_metrics.listen` has the same port as `server.listen`");
  }
  section.finish();
  return settings;
}

std::vector<std::string> read_compat(Section section) {
  constexpr std::array<std::string_view, 2> prefixes{"inferno", "wva"};
  const std::vector<std::size_t> chosen =
      section.choices("compat", prefixes).value_or(std::vector<std::size_t>());
  std::vector<std::string> compat;
  for (const std::size_t index : std::set(chosen.begin(), chosen.end())) {
    compat.emplace_back(prefixes.at(index));
  }
  section.finish();
  return compat;
}

Settings read_settings(Section root, Problems& problems) {
  Settings settings;
  settings.interval = root.duration("interval", 10ms, 1h).value_or(settings.interval);
  settings.log = read_log(root.table("log"));
  Section server = root.table("server");
  settings.listen = server.parsed("listen", net::parse_listen_address).value_or(settings.listen);
  settings.compression = server.choice<net::Compression>("compression").value_or(settings.compression);
  server.finish();
  settings.sources = read_sources(root, settings.interval);
  settings.receivers = read_receivers(root);
  const PodWatching pods = read_kubernetes(root.table("kubernetes"), settings);
  settings.external_metrics = read_external_metrics(root, settings.listen, settings.kubernetes);
  Context context{settings.sources,       settings.broken_queries,           settings.interval,
                  root.has("kubernetes"), read_compat(root.table("export")), pods};
  const std::vector<rules::Budget> budgets = read_budgets(root, context);
  context.budgets = budgets;
  settings.rules = read_rules(root, context);
  settings.autoscalers = read_terms(root, context, settings.sources, problems);
  root.finish();
  return settings;
}

}  // namespace

Loaded check(std::span<const Table> documents, const Place& origin) {
  Problems problems;
  Settings settings = read_settings(Section(documents, origin, problems), problems);
  if (!problems.empty()) {
    return tl::unexpected(std::move(problems));
  }
  return settings;
}

Loaded parse(std::span<const SourceFile> files, const std::string& origin) {
  Problems problems;
  std::vector<Table> documents;
  for (const SourceFile& file : files) {
    if (auto document = parse_toml(file)) {
      documents.push_back(std::move(*document));
    } else {
      problems.insert(document.error());
    }
  }
  // With a file unread, the others would be blamed for the keys that it holds.
  if (!problems.empty()) {
    return tl::unexpected(std::move(problems));
  }
  return check(documents, Place(origin));
}

Loaded load(const std::filesystem::path& path,
            const std::function<void(std::span<const SourceFile>)>& on_read) {
  try {
    return read_files(path).and_then([&](const std::vector<SourceFile>& files) {
      on_read(files);
      return parse(files, path.string());
    });
  } catch (const std::bad_alloc&) {
    return tl::unexpected(Problems{{.message = path.string() + ": there is not enough memory to read it"}});
  }
}

}  // namespace trimtab::config
