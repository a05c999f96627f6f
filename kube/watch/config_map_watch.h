#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/labels.h"
#include "kube/watch/list_watch.h"

namespace trimtab::kube {

/// Tells of the data of one ConfigMap. It needs only the right to watch that one, by its name.
class ConfigMapWatch {
 public:
  using Callback = std::function<void(const Labels& data)>;

  /// `on_change` is called with the first content and with each different one.
  ConfigMapWatch(net::EventLoop& loop, Client& client, const std::string& name_space, const std::string& name,
                 Callback on_change);

 private:
  std::size_t take_event(const WatchEvent& event);
  void complain(const std::string& message);

  /// For the log.
  std::string path_;
  Callback on_change_;
  std::optional<Labels> data_;
  bool failing_ = false;
  ListWatch watch_;
};

}  // namespace trimtab::kube
