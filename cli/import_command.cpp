#include <algorithm>

#include "cli/cluster_access.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "config/autoscalers/files.h"
#include "config/document/json.h"
#include "config/import/import.h"
#include "core/labels.h"
#include "core/text.h"
#include "kube/watch/object.h"

namespace trimtab::cli {
namespace {

/// Gives the error that ended it, if one did.
std::optional<kube::ApiError> add_pages(ClusterAccess& cluster, const std::string& address,
                                        config::ImportInput& input) {
  constexpr int most_pages = 1000;
  std::string next;
  for (int count = 0; count == 0 || (!next.empty() && count < most_pages); ++count) {
    const kube::ApiReply reply =
        cluster.send({.path = fmt::format("{}limit=250&continue={}", address, percent_encode(next)),
                      .size_limit = 64 * mebibyte});
    if (!reply) {
      return reply.error();
    }
    auto page = config::parse_json(*reply, config::Place("the cluster"));
    if (!page) {
      return kube::ApiError{{page.error().message}};
    }
    next = config::text_at(input.documents.emplace_back(std::move(*page)), {"metadata", "continue"});
  }
  return std::nullopt;
}

void add_cluster(const ImportFlags& flags, config::ImportInput& input) {
  ClusterAccess cluster(cluster_named(flags.kubeconfig));
  for (const kube::Resource& resource :
       {kube::Resource{.root = "/apis/keda.sh/v1alpha1", .plural = "scaledobjects"},
        kube::Resource{.root = "/apis/autoscaling/v2", .plural = "horizontalpodautoscalers"}}) {
    // For a kind that the cluster lacks, a user without the right to it gets 403 and not 404.
    if (const kube::ApiReply group = cluster.send({.path = resource.root});
        !group && group.error().status == 404) {
      continue;
    }
    if (const auto error = add_pages(cluster, resource.path(flags.name_space) + '?', input)) {
      input.problems.push_back(
          {.message = fmt::format("cannot list the {}: {}", resource.plural, error->message)});
    }
  }
  const std::string selector = percent_encode("app.kubernetes.io/name=prometheus-adapter");
  if (const auto error =
          add_pages(cluster, fmt::format("/api/v1/configmaps?labelSelector={}&", selector), input)) {
    complain("cannot look for the rules of prometheus-adapter, which can also be given as a file: " +
             error->message);
  }
}

}  // namespace

Exit import_objects(const ImportFlags& flags) {
  if (!flags.name_space.empty() && !is_dns_label(flags.name_space)) {
    complain(fmt::format("--namespace: {} is not a valid Kubernetes namespace", quote(flags.name_space)));
    return Exit::usage;
  }
  config::ImportInput input;
  for (const std::string& path :
       flags.files.empty() && !flags.from_cluster ? std::vector<std::string>{"-"} : flags.files) {
    if (const auto file = config::read_yaml_file(path)) {
      input.add_yaml(*file);
    } else {
      input.problems.push_back({.message = file.error().message});
    }
  }
  if (flags.from_cluster) {
    add_cluster(flags, input);
  }
  const config::Import result = config::import_objects(
      input,
      {flags.format == "toml" ? config::ImportFormat::toml : config::ImportFormat::yaml, flags.name_space});
  print(result.text);
  std::ranges::for_each(result.summary, complain);
  return result.is_whole ? Exit::success : Exit::failure;
}

}  // namespace trimtab::cli
