#pragma once

#include <deque>
#include <functional>
#include <string>

#include "kube/client.h"
#include "kube/watch/object.h"

namespace trimtab::kube {

/// Asks the API server where it has a kind. Destroying it cancels that.
class Discovery {
 public:
  using Callback = std::function<void(const tl::expected<Resource, ApiError>&)>;

  /// `on_done` runs once, never before this returns, and may destroy it.
  Discovery(Client& client, WatchSpec spec, Callback on_done);

 private:
  using Step = void (Discovery::*)(const std::string& body);

  void ask(const std::string& path, Step next);
  void take_versions(const std::string& body);
  void try_next_version();
  void take_resources(const std::string& body);
  void ask_for_definition();
  void finish(const tl::expected<Resource, ApiError>& result);
  void give_up(std::string_view why);

  Client& client_;
  WatchSpec spec_;
  Callback on_done_;
  /// Yet to be looked at, the preferred one first.
  std::deque<std::string> versions_;
  Resource resource_;
  Client::Call call_;
};

}  // namespace trimtab::kube
