#include "kube/watch/discovery.h"

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "kube/json_view.h"
#include "kube/kinds.h"

namespace trimtab::kube {
namespace {

constexpr std::string_view unknown_kind = "the cluster has no such kind";

JsonView find_kind(const JsonView& resources, const WatchSpec& spec) {
  JsonView found(simdjson::NO_SUCH_FIELD);
  resources.for_each_item([&](const JsonView& entry) {
    if (!found.exists() && entry["name"].text().find('/') == std::string_view::npos &&
        lower_case(entry["kind"].text()) == lower_case(spec.kind.name)) {
      found = entry;
    }
  });
  return found;
}

}  // namespace

Discovery::Discovery(Client& client, WatchSpec spec, Callback on_done)
    : client_(client), spec_(std::move(spec)), on_done_(std::move(on_done)) {
  // The older version of an HPA has no metrics.
  if (spec_.kind.group.empty() || spec_.use == WatchSpec::Use::hpas) {
    versions_ = {spec_.kind.group.empty() ? "v1" : "v2"};
    try_next_version();
  } else {
    ask("/apis/" + spec_.kind.group, &Discovery::take_versions);
  }
}

void Discovery::ask(const std::string& path, Step next) {
  call_ = client_.send({.path = path}, [this, next](const ApiReply& reply) {
    if (reply) {
      (this->*next)(*reply);
    } else if (reply.error().status == 404) {
      give_up(unknown_kind);
    } else {
      finish(forward_error(reply));
    }
  });
}

void Discovery::take_versions(const std::string& body) {
  simdjson::dom::parser parser;
  const JsonView group = JsonView::parse(parser, body);
  group["versions"].for_each_item(
      [&](const JsonView& entry) { versions_.push_back(entry["version"].string()); });
  std::ranges::stable_partition(versions_, [&](const std::string& version) {
    return version == group["preferredVersion"]["version"].text();
  });
  try_next_version();
}

void Discovery::try_next_version() {
  if (versions_.empty()) {
    give_up(unknown_kind);
    return;
  }
  resource_.version = percent_encode(versions_.front());
  versions_.pop_front();
  const std::string& group = spec_.kind.group;
  resource_.root = (group.empty() ? "/api/" : "/apis/" + group + '/') + resource_.version;
  ask(resource_.root, &Discovery::take_resources);
}

void Discovery::take_resources(const std::string& body) {
  simdjson::dom::parser parser;
  const JsonView resources = JsonView::parse(parser, body)["resources"];
  const JsonView found = find_kind(resources, spec_);
  const bool is_workload = spec_.use == WatchSpec::Use::workloads;
  resource_.kind = found["kind"].string();
  resource_.plural = percent_encode(found["name"].text());
  if (!found.exists()) {
    try_next_version();
  } else if (found["namespaced"].flag() != true) {
    give_up("its objects are not namespaced");
  } else if (is_workload && !resources.item_with("name", resource_.plural + "/scale").exists()) {
    give_up("it has no /scale");
  } else if (is_workload && shape_of(spec_.kind) == Shape::other) {
    ask_for_definition();
  } else {
    finish(Resource(resource_));
  }
}

// Only its definition says which field of a custom kind /scale stands for. An aggregated API has none.
void Discovery::ask_for_definition() {
  const std::string path = fmt::format("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{}.{}",
                                       resource_.plural, spec_.kind.group);
  call_ = client_.send({.path = path}, [this](const ApiReply& reply) {
    if (!reply && reply.error().status != 404) {
      finish(forward_error(reply));
      return;
    }
    simdjson::dom::parser parser;
    const JsonView version =
        JsonView::parse(parser, reply.value_or(""))["spec"]["versions"].item_with("name", resource_.version);
    if (std::string field = version["subresources"]["scale"]["specReplicasPath"].string(); !field.empty()) {
      std::ranges::replace(field, '.', '/');
      resource_.replicas_at = std::move(field);
    }
    finish(Resource(resource_));
  });
}

void Discovery::give_up(std::string_view why) {
  finish(tl::unexpected(ApiError{{std::string(why)}, 404}));
}

void Discovery::finish(const tl::expected<Resource, ApiError>& result) {
  std::exchange(on_done_, nullptr)(result);
}

}  // namespace trimtab::kube
