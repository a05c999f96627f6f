#include "rules/engine.h"

#include <algorithm>

#include "core/prefetch.h"
#include "rules/target/want.h"

namespace trimtab::rules {
namespace {

std::optional<WebhookEvent::Kind> webhook_event(const Decision* before, const Decision& after) {
  const bool was_tripped = before != nullptr && is_tripped(before->breaker);
  if (after.rule->breaker.action != breaker::Action::webhook ||
      (!was_tripped && !is_tripped(after.breaker))) {
    return std::nullopt;
  }
  if (!was_tripped) {
    return WebhookEvent::Kind::opened;
  }
  return is_tripped(after.breaker) ? WebhookEvent::Kind::open : WebhookEvent::Kind::closed;
}

bool is_news(const Decision* before, const Decision& after) {
  if (new_write_trouble(before, after) || new_annotation_problems(before, after) ||
      after.paused != (before != nullptr && before->paused)) {
    return true;
  }
  if (before == nullptr || !before->counts || !after.counts) {
    const breaker::State earlier = before == nullptr ? breaker::State::closed : before->breaker;
    return after.breaker != earlier || after.action() != Action::no_change;
  }
  return after.breaker != before->breaker ||
         (after.counts->current != before->counts->current && !after.rule->pool) ||
         after.share.unobtainable != before->share.unobtainable ||
         after.counts->desired != before->counts->desired || after.deferred() != before->deferred();
}

Snapshot::Entry published(const Target& target) {
  return target.refilled() ? nullptr : target.decision();
}

void tell(Snapshot::Entry before, const Snapshot::Entry& after, Report& report) {
  if (const auto kind = webhook_event(before.get(), *after)) {
    report.webhooks.push_back({*kind, after});
  }
  if (is_news(before.get(), *after)) {
    report.changes.push_back({std::move(before), after});
  }
}

}  // namespace

void Engine::configure(const Policy& policy) {
  configure_records(policy);
  const std::vector<Group> old_groups = std::exchange(groups_, {});
  for (auto& [id, slot] : slots_) {
    slot.owner.reset();
  }
  has_unclaimed_ = true;
  std::map<TargetId, Pool> old_pools = std::exchange(pools_, {});
  for (const auto& rule : policy.rules) {
    const Group& group = groups_.emplace_back(Group{
        .rule = rule,
        .watched =
            WorkloadCache::unknown({FaultKind::unreachable, "Kubernetes has not listed the workloads yet"}),
        .untried = rule->is_fleet()});
    if (rule->pool) {
      // Its history is in parts, and another number of them would make it wrong.
      Pool& old = old_pools[rule->id()];
      const auto& last = old.demand().decision();
      pools_[rule->id()] = last && last->rule->unit() == rule->unit() ? std::move(old) : Pool();
    } else if (const auto& name = group.rule->name) {
      const auto slot = slots_.try_emplace({rule->name_space, *name}).first;
      if (!slot->second.owner) {
        assign(slot, groups_.size() - 1);
      }
    }
  }
  for (const Group& old_group : old_groups) {
    if (old_group.rule->is_fleet()) {
      carry_over(old_group);
    }
  }
}

void Engine::configure_records(const Policy& policy) {
  std::map<std::string, Recorder> by_name;
  for (auto& [record, recorder] : std::exchange(recorders_, {})) {
    by_name.emplace(record->name, std::move(recorder));
  }
  for (const auto& record : policy.records) {
    recorders_.emplace_back(record, std::move(by_name[record->name]));
  }
}

void Engine::assign(Slots::iterator slot, std::size_t owner) {
  slot->second.owner = owner;
  groups_[owner].members.push_back(slot);
}

bool Engine::needs_standby(std::size_t job, const Answers& answers, Moment now) const {
  if (job >= groups_.size()) {
    return false;
  }
  const Group& group = groups_[job];
  const Inputs inputs(group.rule, answers, now, group.watched);
  const auto needed_by = [&](const TargetId& target) {
    return std::ranges::any_of(group.rule->signals, [&](const Signal& signal) {
      return std::holds_alternative<Query>(signal.fallback) &&
             !inputs.measure(signal.query, target, signal.pods_per_replica.has_value()).verdict;
    });
  };
  return (group.rule->pool && needed_by(group.rule->id())) ||
         std::ranges::any_of(group.members, needed_by,
                             [](Slots::iterator member) -> const TargetId& { return member->first; }) ||
         std::ranges::any_of(newcomers(group, inputs), needed_by);
}

bool Engine::has_room_for(const TargetId& target) const {
  return slots_.size() < most_targets || slots_.contains(target);
}

std::vector<TargetId> Engine::newcomers(const Group& group, const Inputs& inputs) const {
  std::vector<TargetId> targets;
  if (group.rule->is_fleet()) {
    targets = inputs.census();
    std::erase_if(targets, [&](const TargetId& target) { return slots_.contains(target); });
    targets.resize(std::min(targets.size(), most_targets - std::min(most_targets, slots_.size())));
  } else if (!group.members.empty() && !group.members.front()->second.target.decision()) {
    targets.push_back(group.members.front()->first);
  }
  return targets;
}

// A target that joins a running fleet has no past: the cycle before saw that `current` did not have it.
std::optional<WarmStart> Engine::begin_refill(std::size_t job, const Answers& answers, Moment now) {
  if (job < groups_.size() && groups_[job].rule->pool) {
    return begin_pool_refill(job);
  }
  if (job >= groups_.size() || groups_[job].rule->member_of || groups_[job].is_blind() ||
      !std::exchange(groups_[job].fresh, false)) {
    return std::nullopt;
  }
  const Group& group = groups_[job];
  const std::vector<TargetId> targets = newcomers(group, Inputs(group.rule, answers, now, group.watched));
  return targets.empty() ? std::nullopt : std::optional(WarmStart({{group.rule, group.watched}}, targets));
}

std::span<const Engine::Group> Engine::variants_of(std::size_t pool) const {
  return std::span(groups_).subspan(pool + 1, groups_[pool].rule->pool->variants.size());
}

std::optional<WarmStart> Engine::begin_pool_refill(std::size_t job) {
  Group& pool = groups_[job];
  if (!std::exchange(pool.fresh, false) || pools_.at(pool.rule->id()).demand().decision() ||
      std::ranges::any_of(variants_of(job), &Group::is_blind)) {
    return std::nullopt;
  }
  std::vector<WarmStart::Source> sources{{pool.rule}};
  std::vector<TargetId> targets;
  for (const Group& variant : variants_of(job)) {
    sources.push_back({variant.rule, variant.watched});
    targets.push_back(variant.rule->id());
  }
  return WarmStart(std::move(sources), targets);
}

void Engine::adopt(WarmStart refill) {
  if (refill.rule().pool) {
    pools_[refill.rule().id()] = std::move(refill.pool());
  }
  // One by one, so that they are never all in memory twice.
  while (!refill.targets().empty()) {
    const auto refilled = refill.targets().extract(refill.targets().begin());
    if (!has_room_for(refilled.key())) {
      continue;
    }
    if (Slot& slot = slots_[refilled.key()]; !slot.target.decision()) {
      slot.target = std::move(refilled.mapped());
    }
  }
}

Report Engine::decide(std::size_t job, const Answers& answers, Moment now, const Amend& amend) {
  Report report;
  if (job >= groups_.size()) {
    auto& [record, recorder] = recorders_.at(job - groups_.size());
    recorder.run_cycle(record, answers, now);
    return report;
  }
  Group& group = groups_[job];
  group.fresh = group.fresh && group.is_blind();
  if (group.rule->pool) {
    run_pool_cycle(job, answers, now, amend, report);
  }
  if (group.rule->pool || group.rule->member_of) {
    return report;
  }
  const Inputs inputs(group.rule, answers, now, group.watched, amend);
  if (group.rule->is_fleet()) {
    follow_census(job, inputs, report);
  }
  const std::span members(group.members);
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (index + 2 < members.size()) {
      prefetch(&*members[index + 2]);
      prefetch(members[index + 1]->second.target.decision().get());
    }
    run_cycle(*members[index], inputs, report);
  }
  return report;
}

void Engine::run_cycle(Slots::value_type& entry, const Inputs& inputs, Report& report) {
  auto& [id, slot] = entry;
  Snapshot::Entry before = published(slot.target);
  slot.target.run_cycle(id, inputs, Target::Mode::live, {source_count(*inputs.rule(), id)});
  follow_up(entry, std::move(before), inputs, report);
}

void Engine::run_pool_cycle(std::size_t job, const Answers& answers, Moment now, const Amend& amend,
                            Report& report) {
  const std::shared_ptr<const Rule>& rule = groups_[job].rule;
  Pool& pool = pools_.at(rule->id());
  std::vector<Pool::Member> members;
  std::vector<Snapshot::Entry> before;
  for (const Group& variant : variants_of(job)) {
    Target& target = variant.members.front()->second.target;
    members.push_back({target, {variant.rule, answers, now, variant.watched, amend}});
    before.push_back(published(target));
  }
  const Snapshot::Entry pool_before = published(pool.demand());
  pool.run_cycle({rule, answers, now, Target::Mode::live, source_count(*rule, rule->id())}, members);
  tell(pool_before, pool.demand().decision(), report);
  for (std::size_t index = 0; index < members.size(); ++index) {
    follow_up(*variants_of(job)[index].members.front(), std::move(before[index]), members[index].inputs,
              report);
  }
}

void Engine::follow_up(Slots::value_type& entry, Snapshot::Entry before, const Inputs& inputs,
                       Report& report) {
  plan_write(entry, inputs.watched(), inputs.now().steady, report);
  tell(std::move(before), entry.second.target.decision(), report);
}

std::optional<double> Engine::source_count(const Rule& rule, const TargetId& target) const {
  if (!rule.at_least) {
    return std::nullopt;
  }
  const TargetId source = rule.at_least->source_for(target);
  const Decision* decision = nullptr;
  if (const auto pool = pools_.find(source); pool != pools_.end()) {
    decision = pool->second.demand().decision().get();
  } else if (const auto slot = slots_.find(source); slot != slots_.end() && source != target) {
    decision = slot->second.target.decision().get();
  }
  return decision != nullptr && decision->counts
             ? std::optional(decision->rule->in_units(decision->counts->desired))
             : std::nullopt;
}

void Engine::plan_write(Slots::value_type& entry, const WorkloadCache& watched, Instant now, Report& report) {
  Target& target = entry.second.target;
  if (!leadership_ || !target.decision()->rule->write) {
    return;
  }
  if (const auto count = target.plan_write({watched, *leadership_, now})) {
    report.writes.push_back({entry.first, target.decision()->workload, *count});
  }
}

void Engine::reconsider(Slots::value_type& entry, Instant now, Report& report) {
  Slot& slot = entry.second;
  const Snapshot::Entry before = slot.target.decision();
  // After a reload, the signals of its last cycle are another rule's.
  if (!slot.owner || !before || slot.target.refilled() || before->rule != groups_[*slot.owner].rule ||
      !before->rule->watch) {
    return;
  }
  const WorkloadCache& watched = groups_[*slot.owner].watched;
  slot.target.notice(watched, now);
  plan_write(entry, watched, now, report);
  if (const Snapshot::Entry& after = slot.target.decision(); after != before) {
    report.revised = true;
    if (is_news(before.get(), *after)) {
      report.changes.push_back({before, after});
    }
  }
}

Report Engine::see(std::size_t job, WorkloadCache watched, Instant now) {
  Report report;
  groups_.at(job).watched = std::move(watched);
  for (const auto member : groups_[job].members) {
    reconsider(*member, now, report);
  }
  return report;
}

Report Engine::notice(std::size_t job, const TargetId& target, std::shared_ptr<const WorkloadFacts> workload,
                      Instant now) {
  Report report;
  auto& workloads = groups_.at(job).watched.workloads;
  if (!workload) {
    workloads.erase(target);
    return report;
  }
  if (auto& known = workloads[target]; !known || *known != *workload) {
    known = std::move(workload);
    if (const auto slot = slots_.find(target); slot != slots_.end()) {
      reconsider(*slot, now, report);
    }
  }
  return report;
}

Report Engine::lead(Leadership leadership, Instant now) {
  Report report;
  leadership_ = std::move(leadership);
  for (Slots::value_type& entry : slots_) {
    reconsider(entry, now, report);
  }
  return report;
}

Report Engine::end_write(const TargetId& target, const WriteResult& result, Instant now) {
  Report report;
  if (const auto slot = slots_.find(target); slot != slots_.end()) {
    slot->second.target.end_write(result);
    reconsider(*slot, now, report);
  }
  return report;
}

void Engine::advise(const TargetId& target, std::optional<Replicas> advice) {
  if (const auto pool = pools_.find(target); pool != pools_.end() && pool->second.demand().decision()) {
    const double unit = pool->second.demand().decision()->rule->unit();
    pool->second.demand().advise(advice ? std::optional(round_up(*advice * unit)) : std::nullopt);
  } else if (const auto slot = slots_.find(target); slot != slots_.end()) {
    slot->second.target.advise(advice);
  }
}

std::shared_ptr<const Snapshot> Engine::snapshot() const {
  auto result = std::make_shared<Snapshot>();
  result->decisions.reserve(slots_.size());
  for (const auto& [id, slot] : slots_) {
    if (const auto& decision = slot.target.decision()) {
      result->decisions.push_back(decision);
    }
  }
  for (const auto& [id, pool] : pools_) {
    if (const auto& decision = pool.demand().decision()) {
      result->pools.push_back(decision);
    }
  }
  for (const auto& [record, recorder] : recorders_) {
    if (const auto& recording = recorder.recording()) {
      result->recordings.push_back(recording);
    }
  }
  return result;
}

std::size_t Engine::refused() const {
  std::size_t count = 0;
  for (const Group& group : groups_) {
    count += group.refused;
  }
  return count;
}

std::size_t Engine::clashes() const {
  std::size_t count = 0;
  for (const Group& group : groups_) {
    count += group.lost_to_other_fleets.size();
  }
  return count;
}

}  // namespace trimtab::rules
