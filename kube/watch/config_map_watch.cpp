#include "kube/watch/config_map_watch.h"

#include <utility>

#include "core/io/log.h"
#include "kube/json.h"

namespace trimtab::kube {
namespace {

// The field selector is what RBAC's grant by name asks for.
Collection config_map_named(const std::string& name_space, const std::string& name) {
  return {.path = fmt::format("/api/v1/namespaces/{}/configmaps", name_space),
          .field_selector = "metadata.name=" + name};
}

}  // namespace

ConfigMapWatch::ConfigMapWatch(net::EventLoop& loop, Client& client, const std::string& name_space,
                               const std::string& name, Callback on_change)
    : path_(name_space + '/' + name),
      on_change_(std::move(on_change)),
      watch_(loop, client,
             {.locate = [where = config_map_named(name_space, name)](
                            const ListWatch::Located& on_done) { on_done(where); },
              .on_event = std::bind_front(&ConfigMapWatch::take_event, this),
              .on_watching = [] {},
              .on_error = [this](const WatchError& error) { complain(error.message); }}) {}

std::size_t ConfigMapWatch::take_event(const WatchEvent& event) {
  if (event.type == WatchEvent::Type::deleted) {
    complain("it was deleted");
    return 0;
  }
  failing_ = false;
  if (Labels data = config_map_data(event.object); data_ != data) {
    on_change_(data_.emplace(std::move(data)));
  }
  return 1;
}

void ConfigMapWatch::complain(const std::string& message) {
  log::write(std::exchange(failing_, true) ? log::Level::debug : log::Level::warn,
             fmt::format("watching the ConfigMap {}: {}", path_, message));
}

}  // namespace trimtab::kube
