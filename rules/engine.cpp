#include "rules/engine.h"

#include <algorithm>

namespace trimtab::rules {
namespace {

bool same_fleet(const Rule& left, const Rule& right) {
  if (!left.is_fleet() || !right.is_fleet() || left.watch.has_value() != right.watch.has_value()) {
    return false;
  }
  if (left.watch) {
    return left.watch->kind == right.watch->kind && left.watch->selector == right.watch->selector &&
           left.watch->namespaces == right.watch->namespaces;
  }
  return left.name_space == right.name_space && left.current.promql == right.current.promql &&
         left.current.source == right.current.source && left.current.view == right.current.view;
}

/// A rule that has been removed may go on holding a count, but not moving it.
std::shared_ptr<const Rule> frozen(Rule rule) {
  rule.breaker.action = breaker::Action::freeze;
  rule.write = false;
  return std::make_shared<const Rule>(std::move(rule));
}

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
  return after.breaker != before->breaker || after.counts->current != before->counts->current ||
         after.counts->desired != before->counts->desired || after.deferred() != before->deferred();
}

}  // namespace

void Engine::configure(const Policy& policy) {
  configure_records(policy);
  const std::vector<Group> old_groups = std::exchange(groups_, {});
  for (auto& [id, slot] : slots_) {
    slot.owner.reset();
  }
  has_unclaimed_ = true;
  for (const auto& rule : policy.rules) {
    const Group& group = groups_.emplace_back(
        Group{.rule = rule,
              .watched = Watched::unknown(
                  {breaker::FaultKind::unreachable, "Kubernetes has not listed the workloads yet"}),
              .untried = rule->is_fleet()});
    if (const auto& name = group.rule->name) {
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

// A fleet that asks for its targets in the same way has the same ones, even while Prometheus is down.
void Engine::carry_over(const Group& old_fleet) {
  const auto heir = std::ranges::find_if(
      groups_, [&](const Group& group) { return same_fleet(*group.rule, *old_fleet.rule); });
  if (heir == groups_.end()) {
    return;
  }
  heir->untried = old_fleet.untried;
  for (const auto member : old_fleet.members) {
    if (!member->second.owner) {
      assign(member, static_cast<std::size_t>(heir - groups_.begin()));
    }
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
  return std::ranges::any_of(group.members, needed_by,
                             [](Slots::iterator member) -> const TargetId& { return member->first; }) ||
         std::ranges::any_of(newcomers(group, inputs), needed_by);
}

std::vector<TargetId> Engine::newcomers(const Group& group, const Inputs& inputs) const {
  std::vector<TargetId> targets;
  if (group.rule->is_fleet()) {
    targets = inputs.census();
    std::erase_if(targets, [&](const TargetId& target) { return slots_.contains(target); });
  } else if (!group.members.empty() && !group.members.front()->second.target.decision()) {
    targets.push_back(group.members.front()->first);
  }
  return targets;
}

// A target that joins a running fleet has no past: the cycle before saw that `current` did not have it.
std::optional<Refill> Engine::begin_refill(std::size_t job, const Answers& answers, Moment now) {
  if (job >= groups_.size() || groups_[job].is_blind() || !std::exchange(groups_[job].fresh, false)) {
    return std::nullopt;
  }
  const Group& group = groups_[job];
  const std::vector<TargetId> targets = newcomers(group, Inputs(group.rule, answers, now, group.watched));
  return targets.empty() ? std::nullopt : std::optional(Refill(group.rule, targets, group.watched));
}

void Engine::adopt(Refill refill) {
  for (auto& [id, target] : refill.targets()) {
    if (Slot& slot = slots_[id]; !slot.target.decision()) {
      slot.target = std::move(target);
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
  const Inputs inputs(group.rule, answers, now, group.watched, amend);
  if (group.rule->is_fleet()) {
    std::vector<TargetId> census = inputs.census();
    update_doubt(group, inputs, census.empty());
    // A failed query or a lost watch says nothing about which workloads exist.
    if (!inputs.census_failure()) {
      forget_missing(group, inputs, report);
      discover(job, inputs, std::move(census), report);
    }
  }
  for (const auto member : group.members) {
    run_cycle(*member, inputs, report);
  }
  return report;
}

void Engine::run_cycle(Slots::value_type& entry, const Inputs& inputs, Report& report) {
  auto& [id, slot] = entry;
  Snapshot::Entry before = slot.target.refilled() ? nullptr : slot.target.decision();
  slot.target.run_cycle(id, inputs);
  plan_write(entry, inputs.watched(), inputs.now().steady, report);
  const Snapshot::Entry& after = slot.target.decision();
  if (const auto kind = webhook_event(before.get(), *after)) {
    report.webhooks.push_back({*kind, after});
  }
  if (is_news(before.get(), *after)) {
    report.changes.push_back({std::move(before), after});
  }
}

void Engine::plan_write(Slots::value_type& entry, const Watched& watched, Instant now, Report& report) {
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
  const Watched& watched = groups_[*slot.owner].watched;
  slot.target.notice(watched, now);
  plan_write(entry, watched, now, report);
  if (const Snapshot::Entry& after = slot.target.decision(); after != before) {
    report.revised = true;
    if (is_news(before.get(), *after)) {
      report.changes.push_back({before, after});
    }
  }
}

Report Engine::see(std::size_t job, Watched watched, Instant now) {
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
  if (const auto slot = slots_.find(target); slot != slots_.end()) {
    slot->second.target.advise(advice);
  }
}

void Engine::update_doubt(Group& fleet, const Inputs& inputs, bool has_none) {
  fleet.untried = fleet.untried && has_none;
  fleet.doubt = inputs.census_failure();
  if (!fleet.doubt && has_none && !fleet.rule->watch && (fleet.untried || !fleet.members.empty())) {
    fleet.doubt = breaker::Fault{breaker::FaultKind::empty, "the result has no series"};
  }
}

/// Call once a cycle for a target that `current` has answered without.
bool Engine::forgotten(Slot& slot, const Rule& rule, Moment now) {
  const Snapshot::Entry& last = slot.target.decision();
  if (last && !last->current.verdict && last->current.verdict.error().kind == breaker::FaultKind::empty) {
    slot.missing_for += now.steady - last->time.steady;
  }
  return slot.missing_for >= rule.forget_after;
}

void Engine::forget_missing(Group& fleet, const Inputs& inputs, Report& report) {
  std::erase_if(fleet.members, [&](Slots::iterator member) {
    if (inputs.in_census(member->first)) {
      member->second.missing_for = {};
    } else if (forgotten(member->second, *fleet.rule, inputs.now())) {
      report.retired.push_back(member->first);
      slots_.erase(member);
      return true;
    }
    return false;
  });
}

void Engine::discover(std::size_t fleet, const Inputs& inputs, std::vector<TargetId> census, Report& report) {
  std::erase_if(groups_[fleet].lost_to_other_fleets,
                [&](const TargetId& id) { return !inputs.in_census(id); });
  for (TargetId& target : census) {
    const auto slot = slots_.try_emplace(std::move(target)).first;
    if (slot->second.owner != fleet) {
      contest(slot, fleet, report);
    }
  }
}

void Engine::contest(Slots::iterator slot, std::size_t fleet, Report& report) {
  const std::optional<std::size_t> owner = slot->second.owner;
  if (!owner) {
    groups_[fleet].lost_to_other_fleets.erase(slot->first);
    assign(slot, fleet);
    return;
  }
  if (!groups_[*owner].rule->is_fleet()) {
    return;
  }
  const Group& winner = groups_[std::min(*owner, fleet)];
  Group& loser = groups_[std::max(*owner, fleet)];
  if (loser.lost_to_other_fleets.insert(slot->first).second) {
    report.clashes.push_back({slot->first, winner.rule->origin, loser.rule->origin});
  }
  if (fleet < *owner) {
    std::erase(loser.members, slot);
    assign(slot, fleet);
  }
}

Report Engine::end_cycle(Moment now) {
  Report report;
  if (!std::exchange(has_unclaimed_, false)) {
    return report;
  }
  const auto doubter =
      std::ranges::find_if(groups_, [](const Group& group) { return group.doubt.has_value(); });
  std::optional<breaker::Fault> doubt = doubter == groups_.end() ? std::nullopt : doubter->doubt;
  if (doubt) {
    doubt->detail = fmt::format("its rule is gone, and the fleet at {} may or may not have it: {}",
                                doubter->rule->origin, doubt->detail);
  }
  const auto stays = [&](Slot& slot) {
    const Snapshot::Entry& last = slot.target.decision();
    return slot.owner || (doubt && last &&
                          (doubt->kind != breaker::FaultKind::empty || !forgotten(slot, *last->rule, now)));
  };
  for (auto slot = slots_.begin(); slot != slots_.end();) {
    if (stays(slot->second)) {
      ++slot;
    } else {
      report.retired.push_back(slots_.extract(slot++).key());
    }
  }
  if (doubt) {
    hold_unclaimed(*doubt, now, report);
  }
  return report;
}

void Engine::hold_unclaimed(const breaker::Fault& doubt, Moment now, Report& report) {
  const Answer unanswered(doubt);
  const Watched unseen = Watched::unknown(doubt);
  std::map<std::shared_ptr<const Rule>, std::shared_ptr<const Rule>> frozen_rules;
  for (Slots::value_type& entry : slots_) {
    if (entry.second.owner) {
      continue;
    }
    has_unclaimed_ = true;
    const std::shared_ptr<const Rule> old_rule = entry.second.target.decision()->rule;
    std::shared_ptr<const Rule>& rule = frozen_rules[old_rule];
    if (!rule) {
      rule = frozen(*old_rule);
    }
    run_cycle(entry,
              Inputs(rule, [&](const Query&) -> const Answer& { return unanswered; }, now, unseen), report);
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
  for (const auto& [record, recorder] : recorders_) {
    if (const auto& recording = recorder.recording()) {
      result->recordings.push_back(recording);
    }
  }
  return result;
}

std::size_t Engine::clashes() const {
  std::size_t count = 0;
  for (const Group& group : groups_) {
    count += group.lost_to_other_fleets.size();
  }
  return count;
}

}  // namespace trimtab::rules
