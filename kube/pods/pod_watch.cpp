#include "kube/pods/pod_watch.h"

#include <utility>

#include "core/text.h"
#include "kube/json_view.h"

namespace trimtab::kube {
namespace {

rules::Kind pod_kind() {
  return {"", "Pod"};
}

TargetId id_of_pod(const JsonView& pod) {
  return {pod["metadata"]["namespace"].string(), pod["metadata"]["name"].string()};
}

Fault loss_of_pods(const WatchError& error, const std::string& name_space) {
  if (error.status != 403) {
    return fault_of(error, pod_kind());
  }
  return {FaultKind::query_error,
          fmt::format("Trimtab lacks the rights to list and watch pods in {}, which the Helm chart grants "
                      "for `rbac.pods`: {}",
                      name_space.empty() ? "all namespaces" : "the namespace " + name_space, error.message)};
}

}  // namespace

PodWatch::PodWatch(net::EventLoop& loop, Client& client, std::string name_space, Callbacks callbacks)
    : name_space_(std::move(name_space)),
      callbacks_(std::move(callbacks)),
      watch_(loop, client,
             {.locate =
                  [this](const ListWatch::Located& on_done) {
                    on_done(Collection{Resource{.root = "/api/v1", .plural = "pods"}.path(name_space_), "",
                                       "status.phase=Running"});
                  },
              .listing = listing(),
              .on_event = [this](const WatchEvent& event) -> Result<std::size_t> {
                store_.put(id_of_pod(event.object),
                           event.type == WatchEvent::Type::deleted ? std::nullopt : read_pod(event.object));
                return store_.size();
              },
              .on_watching = [this] { mark(std::nullopt); },
              .on_error = [this](const WatchError& error) { mark(loss_of_pods(error, name_space_)); }}) {}

ListWatch::Listing PodWatch::listing() {
  return {.add =
              [this](const JsonView& pod) {
                listed_.put(id_of_pod(pod), read_pod(pod));
                return Result<void>();
              },
          .commit = [this] { store_.replace_with(std::exchange(listed_, {})); },
          .discard = [this] { listed_ = {}; }};
}

void PodWatch::mark(std::optional<Fault> loss) {
  std::optional<Fault>& lost = store_.directory()->lost;
  if (loss || lost) {
    callbacks_.on_incident({pod_kind(), loss, !loss || !lost || lost->detail != loss->detail});
  }
  lost = std::move(loss);
  if (!std::exchange(settled_, true)) {
    callbacks_.on_settled();
  }
}

}  // namespace trimtab::kube
