#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "kube/watch/list_watch.h"
#include "kube/workloads/facts.h"
#include "rules/policy/rule.h"

namespace trimtab::kube {

/// Watches the workloads of a policy's rules, and tells each rule of its own. A rule is known by its index.
class Workloads {
 public:
  struct Callbacks {
    /// All of a rule's. It comes first, and again whenever one of its streams is lost or found.
    std::function<void(std::size_t job, rules::WorkloadCache watched)> on_all;
    /// `facts` is null if the rule no longer has that target.
    std::function<void(std::size_t job, const TargetId& target,
                       std::shared_ptr<const rules::WorkloadFacts> facts)>
        on_one;
    std::function<void(const Incident&)> on_incident;
  };

  /// The streams of one kind of workload. All but the first may be null.
  struct Feed {
    const ListWatch* workloads;
    const ListWatch* groups;
    const ListWatch* versions;
    const ListWatch* hpas;
    /// The rules that name a workload, by that.
    std::multimap<TargetId, std::size_t> named;
    std::vector<std::size_t> fleets;

    std::optional<rules::WorkloadFacts> facts(const TargetId& id) const;
  };

  Workloads(net::EventLoop& loop, Client& client, Callbacks callbacks);

  /// Streams that are still wanted go on. Rules that need no other are told of before it returns.
  void configure(const rules::Rules& rules);
  /// The rule has been told of, or watches nothing.
  bool settled(std::size_t job) const;
  /// As `Stream::expect_newer`, if that stream is still there.
  void expect_newer(const WatchSpec& spec, const TargetId& id, const std::string& version);
  /// Null if no rule watches the kind.
  const Feed* feed_of(const rules::Kind& kind) const;

 private:
  const ListWatch* stream_for(const std::optional<WatchSpec>& spec,
                              std::map<WatchSpec, std::unique_ptr<ListWatch>>& old);
  void tell_of_stream(const ListWatch& stream);
  void tell_all(const Feed& feed, std::size_t job);
  void tell_of_object(const ListWatch& stream, const Store::Touched& touched);
  void tell_one(const Feed& feed, const TargetId& id);

  net::EventLoop& loop_;
  Client& client_;
  Callbacks callbacks_;
  rules::Rules rules_;
  std::map<WatchSpec, std::unique_ptr<ListWatch>> streams_;
  std::map<rules::Kind, Feed> feeds_;
};

}  // namespace trimtab::kube
