// The part of the engine that follows which targets a fleet has.

#include <algorithm>
#include <utility>

#include "rules/engine.h"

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
         left.current.source == right.current.source && left.current.grouping == right.current.grouping;
}

/// A rule that has been removed may go on holding a count, but not moving it.
std::shared_ptr<const Rule> frozen(Rule rule) {
  rule.breaker.action = breaker::Action::freeze;
  rule.write = false;
  rule.member_of.reset();
  return std::make_shared<const Rule>(std::move(rule));
}

}  // namespace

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

void Engine::update_doubt(Group& fleet, const Inputs& inputs, bool has_none) {
  fleet.untried = fleet.untried && has_none;
  fleet.doubt = inputs.census_failure();
  if (!fleet.doubt && has_none && !fleet.rule->watch && (fleet.untried || !fleet.members.empty())) {
    fleet.doubt = Fault{FaultKind::empty, "the result has no series"};
  }
}

/// Call once a cycle for a target that `current` has answered without.
bool Engine::forgotten(Slot& slot, const Rule& rule, Moment now) {
  const Snapshot::Entry& last = slot.target.decision();
  if (last && !last->current.verdict && last->current.verdict.error().kind == FaultKind::empty) {
    slot.missing_for += now.steady - last->time.steady;
  }
  return slot.missing_for >= rule.forget_after;
}

void Engine::follow_census(std::size_t fleet, const Inputs& inputs, Report& report) {
  Group& group = groups_[fleet];
  const std::size_t size = inputs.census_size();
  update_doubt(group, inputs, size == 0);
  // A failed query or a lost watch says nothing about which workloads exist.
  if (inputs.census_failure()) {
    return;
  }
  group.refused = 0;
  std::erase_if(group.lost_to_other_fleets, [&](const TargetId& id) { return !inputs.in_census(id); });
  if (forget_missing(group, inputs, report) != size) {
    discover(fleet, inputs, report);
  }
}

std::size_t Engine::forget_missing(Group& fleet, const Inputs& inputs, Report& report) {
  std::size_t present = 0;
  std::erase_if(fleet.members, [&](Slots::iterator member) {
    if (inputs.in_census(member->first)) {
      member->second.missing_for = {};
      ++present;
    } else if (forgotten(member->second, *fleet.rule, inputs.now())) {
      report.retired.push_back(member->first);
      slots_.erase(member);
      return true;
    }
    return false;
  });
  return present;
}

void Engine::discover(std::size_t fleet, const Inputs& inputs, Report& report) {
  Group& group = groups_[fleet];
  const std::size_t known = group.members.size();
  std::set<std::size_t> rivals;
  for (TargetId& target : inputs.census()) {
    if (!has_room_for(target)) {
      ++group.refused;
    } else if (const auto slot = slots_.try_emplace(std::move(target)).first; slot->second.owner != fleet) {
      if (const auto owner = slot->second.owner; owner > fleet) {
        rivals.insert(*owner);
      }
      contest(slot, fleet, report);
    }
  }
  for (const std::size_t rival : rivals) {
    std::erase_if(groups_[rival].members,
                  [&](Slots::iterator member) { return member->second.owner != rival; });
  }
  if (group.members.size() > known) {
    std::ranges::sort(group.members, {},
                      [](Slots::iterator member) -> const TargetId& { return member->first; });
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
  std::optional<Fault> doubt = doubter == groups_.end() ? std::nullopt : doubter->doubt;
  if (doubt) {
    doubt->detail = fmt::format("its rule is gone, and the fleet at {} may or may not have it: {}",
                                doubter->rule->origin, doubt->detail);
  }
  const auto stays = [&](Slot& slot) {
    const Snapshot::Entry& last = slot.target.decision();
    return slot.owner ||
           (doubt && last && (doubt->kind != FaultKind::empty || !forgotten(slot, *last->rule, now)));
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

void Engine::hold_unclaimed(const Fault& doubt, Moment now, Report& report) {
  const Answer unanswered(doubt);
  const WorkloadCache unseen = WorkloadCache::unknown(doubt);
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

}  // namespace trimtab::rules
