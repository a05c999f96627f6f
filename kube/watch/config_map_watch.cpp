#include "kube/watch/config_map_watch.h"

#include <utility>

#include "core/log.h"
#include "kube/json.h"

namespace trimtab::kube {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds watch_length = 5min;

}  // namespace

ConfigMapWatch::ConfigMapWatch(net::EventLoop& loop, Client& client, std::string name_space, std::string name,
                               Callback on_change)
    : client_(client),
      name_space_(std::move(name_space)),
      name_(std::move(name)),
      on_change_(std::move(on_change)),
      retry_(loop) {
  connect();
}

// A watch from version 0 starts with the object as the API server has it cached, so there is no list to make
// and no version that could expire. (Without any version, the cache must first prove itself up to date, which
// times out on an older etcd.) The field selector is what RBAC's grant by name asks for.
void ConfigMapWatch::connect() {
  ApiRequest request{
      .path = fmt::format(
          "/api/v1/namespaces/{}/"
          "configmaps?watch=true&resourceVersion=0&fieldSelector=metadata.name%3D{}&timeoutSeconds={}",
          name_space_, name_, watch_length.count()),
      .timeout = watch_length + 15s,
      .on_line = [this](std::string_view line) { take_event(line); }};
  call_ = client_.send(std::move(request), [this](const ApiReply& outcome) { reconnect(outcome); });
}

void ConfigMapWatch::take_event(std::string_view line) {
  auto data = parse_config_map_event(line);
  if (!data) {
    complain(data.error().message);
    return;
  }
  failing_ = false;
  if (data_ != *data) {
    on_change_(data_.emplace(std::move(*data)));
  }
}

void ConfigMapWatch::reconnect(const ApiReply& outcome) {
  if (!outcome) {
    complain(outcome.error().message);
  }
  retry_.start(
      backoff_.next(client_.loop().steady_now(), outcome ? Duration::zero() : outcome.error().retry_after),
      [this] { connect(); });
}

void ConfigMapWatch::complain(const std::string& message) {
  log::write(std::exchange(failing_, true) ? log::Level::debug : log::Level::warn,
             fmt::format("watching the ConfigMap {}/{}: {}", name_space_, name_, message));
}

}  // namespace trimtab::kube
