#include "kube/autoscalers/autoscaler_watch.h"

#include <algorithm>
#include <utility>

#include "core/names.h"

namespace trimtab::kube {
namespace {

rules::Kind own_kind() {
  return {std::string(autoscaler_group), std::string(autoscaler_kind)};
}

Collection collection_of(const AutoscalerScope& scope) {
  return {autoscalers_path(scope.namespaces.size() == 1 ? scope.namespaces.front() : ""), scope.selector};
}

}  // namespace

AutoscalerWatch::AutoscalerWatch(net::EventLoop& loop, Client& client, AutoscalerScope scope,
                                 Callbacks callbacks)
    : scope_(std::move(scope)),
      callbacks_(std::move(callbacks)),
      watch_(loop, client,
             {.locate = [this](const ListWatch::Located& on_done) { on_done(collection_of(scope_)); },
              .listing = listing(),
              .on_event =
                  [this](const WatchEvent& event) {
                    take_event(event);
                    return std::size_t{0};
                  },
              .on_watching = [this] { mark_found(); },
              .on_error = std::bind_front(&AutoscalerWatch::mark_lost, this)}) {}

bool AutoscalerWatch::is_in_scope(const AutoscalerObject& object) const {
  return scope_.namespaces.empty() || std::ranges::count(scope_.namespaces, object.id.name_space) > 0;
}

ListWatch::Listing AutoscalerWatch::listing() {
  const auto add = [this](const JsonView& written) {
    if (AutoscalerObject object = read_autoscaler_object(written);
        is_in_scope(object) && !object.is_being_deleted) {
      listed_.push_back(std::move(object));
    }
    return Result<void>();
  };
  return {.add = add,
          .commit = [this] { callbacks_.on_all(std::exchange(listed_, {})); },
          .discard = [this] { listed_ = std::vector<AutoscalerObject>(); }};
}

void AutoscalerWatch::take_event(const WatchEvent& event) {
  if (AutoscalerObject object = read_autoscaler_object(event.object); is_in_scope(object)) {
    object.is_being_deleted = object.is_being_deleted || event.type == WatchEvent::Type::deleted;
    callbacks_.on_one(std::move(object));
  }
}

void AutoscalerWatch::mark_found() {
  if (std::exchange(failure_, std::nullopt)) {
    callbacks_.on_incident({own_kind()});
  }
}

void AutoscalerWatch::mark_lost(const WatchError& error) {
  Fault fault = fault_of(error, own_kind());
  fault.detail += error.status == 404 ? "; `trimtab manifests --for crd` prints its definition" : "";
  const bool is_news = std::exchange(failure_, fault.detail) != fault.detail;
  callbacks_.on_incident({own_kind(), std::move(fault), is_news});
}

}  // namespace trimtab::kube
