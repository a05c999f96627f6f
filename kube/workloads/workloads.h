#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "kube/pods/pod_watch.h"
#include "kube/watch/kind_watch.h"
#include "kube/workloads/facts.h"
#include "rules/policy/rule.h"

namespace trimtab::kube {

/// Watches the workloads of the rules, and tells each part of a rule of its own.
class Workloads {
  struct Subscriber {
    std::shared_ptr<const rules::TargetPolicy> policy;
    /// A fleet has none.
    std::optional<TargetId> target;
    /// It has had all its workloads from the streams that it has now.
    bool told = false;
  };
  using Subscribers = std::map<rules::PartId, Subscriber>;

 public:
  struct Callbacks {
    /// All of a part's. It comes first, and again whenever one of its streams is lost or found.
    std::function<void(const rules::PartId& part, rules::WorkloadCache workloads)> on_all;
    /// `facts` is null if the part no longer has that target.
    std::function<void(const rules::PartId& part, const TargetId& target,
                       std::shared_ptr<const rules::WorkloadFacts> facts)>
        on_one;
    std::function<void(const Incident&)> on_incident;
  };

  /// The streams of one kind of workload. All but the first may be null.
  struct Feed {
    const KindWatch* workloads;
    const KindWatch* groups;
    const VersionWatch* versions;
    const KindWatch* hpas;
    /// Those that name a workload, by that.
    std::multimap<TargetId, Subscribers::iterator> named;
    std::vector<Subscribers::iterator> fleets;

    std::optional<rules::WorkloadFacts> facts(const TargetId& id) const;
    bool is_kept_from_fleets(const TargetId& id) const;
  };

  Workloads(net::EventLoop& loop, Client& client, Callbacks callbacks);

  /// Streams that still serve go on. Edited rules that need no other are told of before it returns, and the
  /// others only if their workloads are affected.
  void apply(const rules::RuleEdits& edits);
  /// The same for named targets that yield to fleets. While the streams serve, it looks at no other rule.
  void edit(const rules::RuleEdits& edits);
  /// The rule has been told of, or watches nothing.
  bool settled(const rules::RuleId& rule) const;
  /// As `KindWatch::expect_newer`, if that stream is still there.
  void expect_newer(const WatchSpec& spec, const TargetId& id, const std::string& version);
  /// Null if no rule watches the kind.
  const Feed* feed_of(const rules::Kind& kind) const;

 private:
  using Streams = std::list<KindWatch>;
  using NamedWorkloads = std::set<std::pair<rules::Kind, TargetId>>;

  void subscribe(const rules::RuleEdits& edits);
  void connect(Subscribers::iterator subscriber);
  /// Gives whether its kind still has others.
  bool disconnect(const rules::RuleId& rule);
  bool is_served(const rules::TargetPolicy& policy) const;
  void connect_feeds();
  void connect_pods();
  const KindWatch* stream_for(const std::optional<WatchSpec>& spec, Streams& old);
  const VersionWatch* versions_for(const std::optional<WatchSpec>& spec, std::unique_ptr<VersionWatch>& old);
  const Feed& feed_of(const Subscriber& subscriber) const {
    return feeds_.at(subscriber.policy->watch()->kind);
  }
  NamedWorkloads named_workloads() const;
  bool streams_settled(const Subscriber& subscriber) const;
  void tell_of_stream(const KindWatch& stream);
  void tell_of_versions();
  void tell_all(const rules::PartId& part, Subscriber& subscriber);
  void tell_of_object(const KindWatch& stream, const Store::Touched& touched);
  void tell_fleet_of(const NamedWorkloads& workloads, const rules::PartId& fleet,
                     const rules::WorkloadSelector& watch) const;
  void tell_of_workload(const Feed& feed, const TargetId& id) const;
  void tell_fleets(const Feed& feed, const TargetId& id,
                   const std::shared_ptr<const rules::WorkloadFacts>& facts) const;

  net::EventLoop& loop_;
  Client& client_;
  Callbacks callbacks_;
  Subscribers subscribers_;
  Streams streams_;
  std::optional<PodWatch> pods_;
  std::unique_ptr<VersionWatch> versions_;
  std::map<rules::Kind, Feed> feeds_;
};

}  // namespace trimtab::kube
