#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kube/autoscalers/autoscaler.h"
#include "kube/settings.h"
#include "kube/watch/kind_watch.h"

namespace trimtab::kube {

/// Tells of the Autoscalers within a scope. It keeps none of them.
class AutoscalerWatch {
 public:
  struct Callbacks {
    /// All that there are. It comes first, and again whenever some change may have been missed.
    std::function<void(std::vector<AutoscalerObject>)> on_all;
    /// One that has gone, or has left the scope, comes as being deleted.
    std::function<void(AutoscalerObject)> on_one;
    std::function<void(const Incident&)> on_incident;
  };

  AutoscalerWatch(net::EventLoop& loop, Client& client, AutoscalerScope scope, Callbacks callbacks);

  const AutoscalerScope& scope() const { return scope_; }

 private:
  bool is_in_scope(const AutoscalerObject& object) const;
  ListWatch::Listing listing();
  void take_event(const WatchEvent& event);
  void mark_found();
  void mark_lost(const WatchError& error);

  AutoscalerScope scope_;
  Callbacks callbacks_;
  std::vector<AutoscalerObject> listed_;
  std::optional<std::string> failure_;
  ListWatch watch_;
};

}  // namespace trimtab::kube
