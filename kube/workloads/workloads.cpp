#include "kube/workloads/workloads.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <ranges>

#include "kube/workloads/watch_specs.h"

namespace trimtab::kube {
namespace {

using Feed = Workloads::Feed;

/// Null for those that the policy does without.
std::array<const KindWatch*, 3> streams_of(const Feed& feed, const rules::TargetPolicy& policy) {
  return {feed.workloads, feed.groups, policy.write ? feed.hpas : nullptr};
}

const VersionWatch* versions_of(const Feed& feed, const rules::TargetPolicy& policy) {
  return policy.watch()->state_from == rules::WorkloadSelector::StateFrom::temporal ? feed.versions : nullptr;
}

std::optional<Fault> loss_of(const auto* stream) {
  return stream != nullptr ? stream->lost() : std::nullopt;
}

// A workload that a rule names is in no fleet, even under another name: two targets would fight over it.
bool is_in_fleet(const rules::WorkloadSelector& watch, const Feed& feed, const TargetId& id,
                 const rules::WorkloadFacts& facts) {
  return (watch.namespaces.empty() || std::ranges::count(watch.namespaces, id.name_space) > 0) &&
         watch.selector.matches(facts.labels) && !feed.is_kept_from_fleets(id);
}

std::shared_ptr<const rules::WorkloadFacts> share(std::optional<rules::WorkloadFacts> facts) {
  return facts ? std::make_shared<const rules::WorkloadFacts>(std::move(*facts)) : nullptr;
}

/// The empty one stands for all.
std::vector<std::string> namespaces_of(const rules::WorkloadSelector& watch) {
  return watch.namespaces.empty() ? std::vector<std::string>{""} : watch.namespaces;
}

bool is_within(const TargetId& id, const std::string& name_space) {
  return name_space.empty() || id.name_space == name_space;
}

void add_members(const rules::WorkloadSelector& watch, const Feed& feed, rules::WorkloadCache& cache) {
  const auto& entries = feed.workloads->store().entries();
  for (const std::string& name_space : namespaces_of(watch)) {
    for (auto entry = entries.lower_bound({name_space, ""});
         entry != entries.end() && is_within(entry->first, name_space); ++entry) {
      if (auto facts = feed.facts(entry->first); is_in_fleet(watch, feed, entry->first, *facts)) {
        cache.workloads.emplace(entry->first, share(std::move(facts)));
      }
    }
  }
}

std::vector<TargetId> affected(const Feed& feed, const KindWatch& stream, const Store::Touched& touched) {
  if (&stream == feed.workloads) {
    return {touched.id};
  }
  if (&stream == feed.groups) {
    return feed.workloads->store().about(touched.id);
  }
  std::vector<TargetId> ids;
  if (&stream == feed.hpas) {
    for (const std::string& subject : touched.subjects) {
      ids.push_back({touched.id.name_space, subject});
    }
  }
  return ids;
}

}  // namespace

std::optional<rules::WorkloadFacts> Feed::facts(const TargetId& id) const {
  if (!workloads->reader()) {
    return std::nullopt;
  }
  const auto store = [](const KindWatch* stream) { return stream != nullptr ? &stream->store() : nullptr; };
  const Resource& resource = workloads->reader()->resource();
  return facts_of(id, {{workloads->spec().kind.group, resource.kind}, resource.version},
                  {store(workloads), store(groups), versions, store(hpas)});
}

bool Feed::is_kept_from_fleets(const TargetId& id) const {
  const auto [first, last] = named.equal_range(id);
  return std::any_of(first, last,
                     [](const auto& entry) { return !entry.second->second.policy->yields_to_fleets; });
}

Workloads::Workloads(net::EventLoop& loop, Client& client, Callbacks callbacks)
    : loop_(loop), client_(client), callbacks_(std::move(callbacks)) {}

void Workloads::apply(const rules::RuleEdits& edits) {
  const auto named_before = named_workloads();
  subscribe(edits);
  connect_feeds();
  connect_pods();

  NamedWorkloads named_or_freed;
  std::ranges::set_symmetric_difference(named_before, named_workloads(),
                                        std::inserter(named_or_freed, named_or_freed.end()));
  for (auto& [part, subscriber] : subscribers_) {
    if (subscriber.told && !streams_settled(subscriber)) {
      subscriber.told = false;
      callbacks_.on_all(part, rules::WorkloadCache::not_listed());
    } else if (!subscriber.told) {
      tell_all(part, subscriber);
    } else if (!subscriber.target) {
      tell_fleet_of(named_or_freed, part, *subscriber.policy->watch());
    }
  }
}

bool Workloads::is_served(const rules::TargetPolicy& policy) const {
  const rules::WorkloadSelector& watch = *policy.watch();
  const Feed* feed = feed_of(watch.kind);
  if (feed == nullptr) {
    return false;
  }
  const WatchSpecs wanted = watch_specs_of(std::array{&policy}).at(watch.kind);
  const auto serves = [](const auto* stream, const std::optional<WatchSpec>& spec) {
    return !spec || (stream != nullptr && stream->spec().includes(*spec));
  };
  const bool has_pods =
      pods_ && (pods_->name_space().empty() || pods_->name_space() == wanted.workloads.name_space);
  return serves(feed->workloads, wanted.workloads) && serves(feed->groups, wanted.groups) &&
         serves(feed->versions, wanted.versions) && serves(feed->hpas, wanted.hpas) &&
         (has_pods || !watch.with_pods);
}

void Workloads::edit(const rules::RuleEdits& edits) {
  bool streams_stand = std::ranges::all_of(edits.upserted, [this](const rules::Rule& rule) {
    return is_served(rule.as<rules::NamedTarget>()->policy);
  });
  for (const rules::RuleId& rule : edits.removed) {
    streams_stand = disconnect(rule) && streams_stand;
  }
  for (const rules::Rule& rule : edits.upserted) {
    streams_stand = disconnect(rule.id) && streams_stand;
  }
  if (!streams_stand) {
    apply(edits);
    return;
  }
  subscribe(edits);
  for (const rules::Rule& rule : edits.upserted) {
    const auto subscriber = subscribers_.find({rule.id, 0});
    connect(subscriber);
    tell_all(subscriber->first, subscriber->second);
  }
}

void Workloads::tell_fleet_of(const NamedWorkloads& workloads, const rules::PartId& fleet,
                              const rules::WorkloadSelector& watch) const {
  const Feed& feed = feeds_.at(watch.kind);
  for (const std::string& name_space : namespaces_of(watch)) {
    for (auto entry = workloads.lower_bound({watch.kind, {name_space, ""}});
         entry != workloads.end() && entry->first == watch.kind && is_within(entry->second, name_space);
         ++entry) {
      const TargetId& id = entry->second;
      const auto facts = share(feed.facts(id));
      callbacks_.on_one(fleet, id, facts && is_in_fleet(watch, feed, id, *facts) ? facts : nullptr);
    }
  }
}

void Workloads::subscribe(const rules::RuleEdits& edits) {
  const auto unsubscribe = [this](const rules::RuleId& rule) {
    subscribers_.erase(subscribers_.lower_bound({rule, 0}), subscribers_.upper_bound({rule, SIZE_MAX}));
  };
  std::ranges::for_each(edits.removed, unsubscribe);
  for (const rules::Rule& rule : edits.upserted) {
    unsubscribe(rule.id);
    const std::vector<rules::RulePart> parts = parts_of(rule);
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (const auto& [target, policy] = parts[index]; policy.watch() != nullptr) {
        subscribers_[{rule.id, index}] = {rule.share(policy),
                                          target != nullptr ? std::optional(*target) : std::nullopt};
      }
    }
  }
}

void Workloads::connect_feeds() {
  std::vector<const rules::TargetPolicy*> policies;
  std::ranges::transform(subscribers_, std::back_inserter(policies),
                         [](const auto& entry) { return entry.second.policy.get(); });
  Streams old = std::exchange(streams_, {});
  std::unique_ptr<VersionWatch> old_versions = std::exchange(versions_, nullptr);
  feeds_.clear();
  for (const auto& [kind, specs] : watch_specs_of(policies)) {
    feeds_[kind] = {stream_for(specs.workloads, old), stream_for(specs.groups, old),
                    versions_for(specs.versions, old_versions), stream_for(specs.hpas, old)};
  }
  for (auto entry = subscribers_.begin(); entry != subscribers_.end(); ++entry) {
    connect(entry);
  }
}

void Workloads::connect(Subscribers::iterator subscriber) {
  const auto& [policy, target, told] = subscriber->second;
  if (Feed& feed = feeds_.at(policy->watch()->kind); target) {
    feed.named.emplace(TargetId{target->name_space, policy->workload->name}, subscriber);
  } else {
    feed.fleets.push_back(subscriber);
  }
}

bool Workloads::disconnect(const rules::RuleId& rule) {
  const auto subscriber = subscribers_.find({rule, 0});
  if (subscriber == subscribers_.end()) {
    return true;
  }
  const auto& [policy, target, told] = subscriber->second;
  Feed& feed = feeds_.at(policy->watch()->kind);
  const auto [first, last] = feed.named.equal_range({target->name_space, policy->workload->name});
  feed.named.erase(std::find_if(first, last, [&](const auto& entry) { return entry.second == subscriber; }));
  subscribers_.erase(subscriber);
  return !feed.named.empty() || !feed.fleets.empty();
}

void Workloads::connect_pods() {
  std::set<std::string> namespaces;
  for (const auto& [part, subscriber] : subscribers_) {
    if (const rules::WorkloadSelector& watch = *subscriber.policy->watch(); watch.with_pods) {
      std::ranges::copy(namespaces_of(watch), std::inserter(namespaces, namespaces.end()));
    }
  }
  const auto tell_those_with_pods = [this] {
    for (auto& [part, subscriber] : subscribers_) {
      if (subscriber.policy->watch()->with_pods) {
        tell_all(part, subscriber);
      }
    }
  };
  if (const std::string name_space = namespaces.size() == 1 ? *namespaces.begin() : ""; namespaces.empty()) {
    pods_.reset();
  } else if (!pods_ || pods_->name_space() != name_space) {
    pods_.emplace(loop_, client_, name_space,
                  PodWatch::Callbacks{tell_those_with_pods, callbacks_.on_incident});
  }
}

const KindWatch* Workloads::stream_for(const std::optional<WatchSpec>& spec, Streams& old) {
  if (!spec) {
    return nullptr;
  }
  // Kinds of workload share the stream of HPAs, so it may have been taken already.
  for (Streams* candidates : {&streams_, &old}) {
    const auto found =
        std::ranges::find_if(*candidates, [&](KindWatch& stream) { return stream.adapt_to(*spec); });
    if (found != candidates->end()) {
      streams_.splice(streams_.end(), *candidates, found);
      return &*found;
    }
  }
  return &streams_.emplace_back(
      loop_, client_, *spec,
      KindWatch::Callbacks{std::bind_front(&Workloads::tell_of_object, this),
                           std::bind_front(&Workloads::tell_of_stream, this), callbacks_.on_incident});
}

// Only Deployments have versions.
const VersionWatch* Workloads::versions_for(const std::optional<WatchSpec>& spec,
                                            std::unique_ptr<VersionWatch>& old) {
  if (!spec) {
    return nullptr;
  }
  if (old && old->spec().has_same_objects(*spec)) {
    versions_ = std::move(old);
  } else {
    versions_ = std::make_unique<VersionWatch>(
        loop_, client_, *spec,
        VersionWatch::Callbacks{
            [this](const TargetId& id) { tell_of_workload(feeds_.at({"apps", "Deployment"}), id); },
            [this] { tell_of_versions(); }, callbacks_.on_incident});
  }
  return versions_.get();
}

Workloads::NamedWorkloads Workloads::named_workloads() const {
  NamedWorkloads all;
  for (const auto& [kind, feed] : feeds_) {
    for (const auto& [id, subscriber] : feed.named) {
      if (!subscriber->second.policy->yields_to_fleets) {
        all.emplace_hint(all.end(), kind, id);
      }
    }
  }
  return all;
}

bool Workloads::streams_settled(const Subscriber& subscriber) const {
  if (subscriber.policy->watch()->with_pods && !pods_->settled()) {
    return false;
  }
  const VersionWatch* versions = versions_of(feed_of(subscriber), *subscriber.policy);
  return (versions == nullptr || versions->settled()) &&
         std::ranges::all_of(streams_of(feed_of(subscriber), *subscriber.policy),
                             [](const KindWatch* stream) { return stream == nullptr || stream->settled(); });
}

bool Workloads::settled(const rules::RuleId& rule) const {
  for (auto entry = subscribers_.lower_bound({rule, 0});
       entry != subscribers_.end() && entry->first.rule == rule; ++entry) {
    if (!entry->second.told) {
      return false;
    }
  }
  return true;
}

void Workloads::expect_newer(const WatchSpec& spec, const TargetId& id, const std::string& version) {
  for (KindWatch& stream : streams_) {
    if (stream.spec().has_same_objects(spec)) {
      stream.expect_newer(id, version);
    }
  }
}

const Feed* Workloads::feed_of(const rules::Kind& kind) const {
  const auto found = feeds_.find(kind);
  return found == feeds_.end() ? nullptr : &found->second;
}

void Workloads::tell_of_stream(const KindWatch& stream) {
  for (auto& [part, subscriber] : subscribers_) {
    if (std::ranges::count(streams_of(feed_of(subscriber), *subscriber.policy), &stream) > 0) {
      tell_all(part, subscriber);
    }
  }
}

void Workloads::tell_of_versions() {
  for (auto& [part, subscriber] : subscribers_) {
    if (versions_of(feed_of(subscriber), *subscriber.policy) != nullptr) {
      tell_all(part, subscriber);
    }
  }
}

// Not before all its streams have had their say: a version whose state is missing would get the highest
// minimum.
void Workloads::tell_all(const rules::PartId& part, Subscriber& subscriber) {
  if (!streams_settled(subscriber)) {
    return;
  }
  const rules::TargetPolicy& policy = *subscriber.policy;
  const Feed& feed = feed_of(subscriber);
  const auto [workloads, groups, hpas] = streams_of(feed, policy);
  rules::WorkloadCache cache{.lost = workloads->lost() ? workloads->lost() : loss_of(groups),
                             .states_lost = loss_of(versions_of(feed, policy)),
                             .autoscalers_lost = loss_of(hpas)};
  cache.pods = policy.watch()->with_pods ? pods_->directory() : nullptr;
  if (!subscriber.target) {
    add_members(*policy.watch(), feed, cache);
  } else if (auto facts = feed.facts({subscriber.target->name_space, policy.workload->name})) {
    cache.workloads.emplace(*subscriber.target, share(std::move(facts)));
  }
  subscriber.told = true;
  callbacks_.on_all(part, std::move(cache));
}

void Workloads::tell_of_object(const KindWatch& stream, const Store::Touched& touched) {
  for (const auto& [kind, feed] : feeds_) {
    for (const TargetId& id : affected(feed, stream, touched)) {
      tell_of_workload(feed, id);
    }
  }
}

void Workloads::tell_of_workload(const Feed& feed, const TargetId& id) const {
  const auto facts = share(feed.facts(id));
  const auto [first, last] = feed.named.equal_range(id);
  for (const auto& [name, subscriber] : std::ranges::subrange(first, last)) {
    callbacks_.on_one(subscriber->first, *subscriber->second.target, facts);
  }
  tell_fleets(feed, id, facts);
}

void Workloads::tell_fleets(const Feed& feed, const TargetId& id,
                            const std::shared_ptr<const rules::WorkloadFacts>& facts) const {
  for (const auto& fleet : feed.fleets) {
    callbacks_.on_one(
        fleet->first, id,
        facts && is_in_fleet(*fleet->second.policy->watch(), feed, id, *facts) ? facts : nullptr);
  }
}

}  // namespace trimtab::kube
