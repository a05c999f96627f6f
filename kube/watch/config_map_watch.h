#pragma once

#include <functional>
#include <string>

#include "core/labels.h"
#include "kube/backoff.h"
#include "kube/client.h"

namespace trimtab::kube {

/// Follows one ConfigMap for as long as it lives, through any outage of the API server.
class ConfigMapWatch {
 public:
  using Callback = std::function<void(const Labels& data)>;

  /// `on_change` is called with the first content and with each different one.
  ConfigMapWatch(net::EventLoop& loop, Client& client, std::string name_space, std::string name,
                 Callback on_change);

 private:
  void connect();
  void take_event(std::string_view line);
  void reconnect(const ApiReply& outcome);
  void complain(const std::string& message);

  Client& client_;
  std::string name_space_;
  std::string name_;
  Callback on_change_;
  std::optional<Labels> data_;
  bool failing_ = false;
  Backoff backoff_;
  net::Timer retry_;
  Client::Call call_;
};

}  // namespace trimtab::kube
