#pragma once

#include <functional>
#include <optional>
#include <string>

#include "kube/watch/kind_watch.h"

namespace trimtab::kube {

/// Follows the states of Temporal's versions. Their kind had another name at first, and a cluster may have
/// either kind or both, and come to have the other.
class VersionWatch {
 public:
  struct Callbacks {
    /// The state of that Deployment may have changed.
    std::function<void(const TargetId& deployment)> on_version;
    /// Any state may have, or `lost`.
    std::function<void()> on_whole;
    std::function<void(const Incident&)> on_incident;
  };

  /// `spec` is that of the kind under its present name.
  VersionWatch(net::EventLoop& loop, Client& client, const WatchSpec& spec, Callbacks callbacks);

  const WatchSpec& spec() const { return present_.spec(); }
  bool settled() const { return present_.settled() && former_.settled(); }
  const std::optional<Fault>& lost() const { return needed().lost(); }
  /// None if no object lists the Deployment.
  std::optional<std::string> state_of(const TargetId& deployment, bool is_at_zero) const;

 private:
  KindWatch::Callbacks callbacks_for(const KindWatch* stream);
  /// The one without which no state can be trusted.
  const KindWatch& needed() const;
  void take_object(const Store::Touched& touched);
  void take_whole();
  void take_incident(const KindWatch& stream, const Incident& incident) const;
  void await_end_of_delay();

  net::EventLoop& loop_;
  Callbacks callbacks_;
  net::Timer delay_;
  KindWatch present_;
  KindWatch former_;
};

}  // namespace trimtab::kube
