#include "kube/workloads/workloads.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "kube/workloads/watch_specs.h"

namespace trimtab::kube {
namespace {

using Feed = Workloads::Feed;

/// Null for those that the rule does without.
std::array<const ListWatch*, 4> streams_of(const Feed& feed, const rules::Rule& rule) {
  return {feed.workloads, feed.groups,
          rule.watch->state_from == rules::WorkloadSelector::StateFrom::temporal ? feed.versions : nullptr,
          rule.write ? feed.hpas : nullptr};
}

std::optional<Fault> loss_of(const ListWatch* stream) {
  return stream != nullptr ? stream->lost() : std::nullopt;
}

// A workload that a rule names is in no fleet, even under another name: two targets would fight over it.
bool is_in_fleet(const rules::WorkloadSelector& watch, const Feed& feed, const TargetId& id,
                 const rules::WorkloadFacts& facts) {
  return (watch.namespaces.empty() || std::ranges::count(watch.namespaces, id.name_space) > 0) &&
         watch.selector.matches(facts.labels) && !feed.named.contains(id);
}

std::shared_ptr<const rules::WorkloadFacts> share(std::optional<rules::WorkloadFacts> facts) {
  return facts ? std::make_shared<const rules::WorkloadFacts>(std::move(*facts)) : nullptr;
}

std::vector<TargetId> affected(const Feed& feed, const ListWatch& stream, const Store::Touched& touched) {
  if (&stream == feed.workloads) {
    return {touched.id};
  }
  if (&stream == feed.groups) {
    return feed.workloads->store().about(touched.id);
  }
  std::vector<TargetId> ids;
  if (&stream == feed.versions || &stream == feed.hpas) {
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
  const auto store = [](const ListWatch* stream) { return stream != nullptr ? &stream->store() : nullptr; };
  const Resource& resource = workloads->reader()->resource();
  return facts_of(id, {{workloads->spec().kind.group, resource.kind}, resource.version},
                  {store(workloads), store(groups), store(versions), store(hpas)});
}

Workloads::Workloads(net::EventLoop& loop, Client& client, Callbacks callbacks)
    : loop_(loop), client_(client), callbacks_(std::move(callbacks)) {}

void Workloads::configure(const rules::Rules& rules) {
  rules_ = rules;
  auto old = std::exchange(streams_, {});
  feeds_.clear();
  for (const auto& [kind, specs] : watch_specs_of(rules_)) {
    feeds_[kind] = {stream_for(specs.workloads, old), stream_for(specs.groups, old),
                    stream_for(specs.versions, old), stream_for(specs.hpas, old)};
  }
  for (std::size_t job = 0; job < rules_.size(); ++job) {
    if (const rules::Rule& rule = *rules_[job]; rule.watch && rule.is_fleet()) {
      feeds_.at(rule.watch->kind).fleets.push_back(job);
    } else if (rule.watch) {
      feeds_.at(rule.watch->kind).named.emplace(TargetId{rule.name_space, rule.workload->name}, job);
    }
  }
  for (std::size_t job = 0; job < rules_.size(); ++job) {
    if (const auto& watch = rules_[job]->watch) {
      tell_all(feeds_.at(watch->kind), job);
    }
  }
}

const ListWatch* Workloads::stream_for(const std::optional<WatchSpec>& spec,
                                       std::map<WatchSpec, std::unique_ptr<ListWatch>>& old) {
  if (!spec) {
    return nullptr;
  }
  streams_.insert(old.extract(*spec));
  std::unique_ptr<ListWatch>& stream = streams_[*spec];
  if (!stream) {
    stream = std::make_unique<ListWatch>(
        loop_, client_, *spec,
        ListWatch::Callbacks{std::bind_front(&Workloads::tell_of_object, this),
                             std::bind_front(&Workloads::tell_of_stream, this), callbacks_.on_incident});
  }
  return stream.get();
}

bool Workloads::settled(std::size_t job) const {
  if (job >= rules_.size() || !rules_[job]->watch) {
    return true;
  }
  return std::ranges::all_of(streams_of(feeds_.at(rules_[job]->watch->kind), *rules_[job]),
                             [](const ListWatch* stream) { return stream == nullptr || stream->settled(); });
}

void Workloads::expect_newer(const WatchSpec& spec, const TargetId& id, const std::string& version) {
  if (const auto stream = streams_.find(spec); stream != streams_.end()) {
    stream->second->expect_newer(id, version);
  }
}

const Feed* Workloads::feed_of(const rules::Kind& kind) const {
  const auto found = feeds_.find(kind);
  return found == feeds_.end() ? nullptr : &found->second;
}

void Workloads::tell_of_stream(const ListWatch& stream) {
  for (std::size_t job = 0; job < rules_.size(); ++job) {
    const rules::Rule& rule = *rules_[job];
    if (rule.watch && std::ranges::count(streams_of(feeds_.at(rule.watch->kind), rule), &stream) > 0) {
      tell_all(feeds_.at(rule.watch->kind), job);
    }
  }
}

// Not before all its streams have had their say: a version whose state is missing would get the highest
// floor.
void Workloads::tell_all(const Feed& feed, std::size_t job) {
  if (!settled(job)) {
    return;
  }
  const rules::Rule& rule = *rules_[job];
  const auto [workloads, groups, versions, hpas] = streams_of(feed, rule);
  rules::WorkloadCache watched{.lost = workloads->lost() ? workloads->lost() : loss_of(groups),
                               .states_lost = loss_of(versions),
                               .autoscalers_lost = loss_of(hpas)};
  if (rule.is_fleet()) {
    for (const auto& [id, entry] : workloads->store().entries()) {
      if (auto facts = feed.facts(id); is_in_fleet(*rule.watch, feed, id, *facts)) {
        watched.workloads.emplace(id, share(std::move(facts)));
      }
    }
  } else if (auto facts = feed.facts({rule.name_space, rule.workload->name})) {
    watched.workloads.emplace(TargetId{rule.name_space, *rule.name}, share(std::move(facts)));
  }
  callbacks_.on_all(job, std::move(watched));
}

void Workloads::tell_of_object(const ListWatch& stream, const Store::Touched& touched) {
  for (const auto& [kind, feed] : feeds_) {
    for (const TargetId& id : affected(feed, stream, touched)) {
      tell_one(feed, id);
    }
  }
}

void Workloads::tell_one(const Feed& feed, const TargetId& id) {
  const auto facts = share(feed.facts(id));
  const auto [first, last] = feed.named.equal_range(id);
  for (const auto& [name, job] : std::ranges::subrange(first, last)) {
    callbacks_.on_one(job, {id.name_space, *rules_[job]->name}, facts);
  }
  for (const std::size_t job : feed.fleets) {
    callbacks_.on_one(job, id, facts && is_in_fleet(*rules_[job]->watch, feed, id, *facts) ? facts : nullptr);
  }
}

}  // namespace trimtab::kube
