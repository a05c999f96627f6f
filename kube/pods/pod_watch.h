#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "kube/pods/pod_store.h"
#include "kube/watch/kind_watch.h"

namespace trimtab::kube {

/// Keeps the directory of ready pods up to date, for one namespace or for all.
class PodWatch {
 public:
  struct Callbacks {
    /// Its first watch has begun, or it has failed. Later changes are made to the directory without a word.
    std::function<void()> on_settled;
    std::function<void(const Incident&)> on_incident;
  };

  PodWatch(net::EventLoop& loop, Client& client, std::string name_space, Callbacks callbacks);

  /// Empty for all.
  const std::string& name_space() const { return name_space_; }
  bool settled() const { return settled_; }
  std::shared_ptr<const rules::PodDirectory> directory() const { return store_.directory(); }

 private:
  ListWatch::Listing listing();
  void mark(std::optional<Fault> loss);

  std::string name_space_;
  Callbacks callbacks_;
  PodStore store_;
  PodStore listed_;
  bool settled_ = false;
  ListWatch watch_;
};

}  // namespace trimtab::kube
