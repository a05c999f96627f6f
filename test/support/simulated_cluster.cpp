#include "test/support/simulated_cluster.h"

#include <array>
#include <utility>

#include <fmt/format.h>

namespace trimtab::test {
namespace {

constexpr const char* apps_group =
    R"({"kind":"APIGroup","apiVersion":"v1","name":"apps","versions":[{"groupVersion":"apps/v1","version":"v1"}],)"
    R"("preferredVersion":{"groupVersion":"apps/v1","version":"v1"}})";
constexpr const char* apps_resources =
    R"({"kind":"APIResourceList","apiVersion":"v1","groupVersion":"apps/v1","resources":[)"
    R"({"name":"deployments","singularName":"deployment","namespaced":true,"kind":"Deployment"},)"
    R"({"name":"deployments/scale","singularName":"","namespaced":true,"group":"autoscaling","version":"v1","kind":"Scale"}]})";
constexpr const char* autoscaling_resources =
    R"({"kind":"APIResourceList","apiVersion":"v1","groupVersion":"autoscaling/v2","resources":[)"
    R"({"name":"horizontalpodautoscalers","namespaced":true,"kind":"HorizontalPodAutoscaler"}]})";

std::string metadata_json(std::string_view name, int version) {
  return fmt::format(R"("metadata":{{"name":"{0}","namespace":"default","uid":"uid-of-{0}",)"
                     R"("resourceVersion":"{1}","creationTimestamp":"2026-01-01T00:00:00Z"}})",
                     name, version);
}

}  // namespace

SimulatedCluster::SimulatedCluster() : client(loop, {set_token("first")}) {}

std::filesystem::path SimulatedCluster::set_token(std::string_view token) const {
  return folder.write("kubeconfig", fmt::format(R"(current-context: test
contexts: [{{name: test, context: {{cluster: test, user: test}}}}]
clusters: [{{name: test, cluster: {{server: "https://cluster.invalid"}}}}]
users: [{{name: test, user: {{token: {}}}}}]
)",
                                                token));
}

void SimulatedCluster::keep_watching(Duration span) {
  constexpr Duration one_watch = std::chrono::seconds(25);
  for (; span > one_watch; span -= one_watch) {
    loop.advance(one_watch);
    std::ranges::for_each(loop.requests("watch=true"), &SimulatedRequest::close);
    std::ranges::for_each(loop.requests("watch=true"), &SimulatedRequest::open);
  }
  loop.advance(span);
}

void SimulatedCluster::answer_discovery() const {
  for (const auto& [path, body] :
       std::array{std::pair("/apis/apps", apps_group), std::pair("/apis/apps/v1", apps_resources),
                  std::pair("/apis/autoscaling/v2", autoscaling_resources)}) {
    for (const SimulatedRequest& request : loop.requests()) {
      if (request->url.ends_with(path)) {
        request.answer(body);
      }
    }
  }
}

std::string deployment_json(std::string_view name, int replicas, int version) {
  return fmt::format(R"({{"kind":"Deployment","apiVersion":"apps/v1",{0},"spec":{{"replicas":{1}}},)"
                     R"("status":{{"replicas":{1},"updatedReplicas":{1},"readyReplicas":{1}}}}})",
                     metadata_json(name, version), replicas);
}

std::string scale_json(std::string_view name, int replicas, int version) {
  return fmt::format(R"({{"kind":"Scale","apiVersion":"autoscaling/v1",{},"spec":{{"replicas":{}}}}})",
                     metadata_json(name, version), replicas);
}

std::string list_json(std::string_view kind, int version, const std::vector<std::string>& items,
                      std::string_view next) {
  return fmt::format(R"({{"kind":"{}List","metadata":{{"resourceVersion":"{}"{}}},"items":[{}]}})", kind,
                     version, next.empty() ? "" : fmt::format(R"(,"continue":"{}")", next),
                     fmt::join(items, ","));
}

std::string status_json(int code, std::string_view reason, std::string_view message) {
  return fmt::format(R"({{"kind":"Status","apiVersion":"v1","metadata":{{}},"status":"Failure",)"
                     R"("message":"{}","reason":"{}","code":{}}})",
                     message, reason, code);
}

std::string event_json(std::string_view type, std::string_view object) {
  return fmt::format(R"({{"type":"{}","object":{}}})", type, object);
}

std::string bookmark_json(int version) {
  return event_json("BOOKMARK", fmt::format(R"({{"metadata":{{"resourceVersion":"{}"}}}})", version));
}

}  // namespace trimtab::test
