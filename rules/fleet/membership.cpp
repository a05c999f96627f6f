#include "rules/fleet/membership.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace trimtab::rules {

Membership::Membership(TargetTable& targets, Ownership& ownership, ActiveRule& fleet,
                       const TargetObserver& observer)
    : targets_(targets), ownership_(ownership), fleet_(fleet), state_(fleet.fleet()), observer_(observer) {
  std::erase_if(fleet.members, [&](TargetHandle member) {
    return !targets.exists(member) || targets[member].owner != &fleet;
  });
  state_.listed = observer.member_count();
  state_.never_had_series = state_.never_had_series && state_.listed == 0;
  state_.discovery_error = observer.discovery_error();
  state_.is_unknown = state_.is_unknown && state_.discovery_error;
  if (!state_.discovery_error && state_.listed == 0 && observer.policy().watch() == nullptr &&
      (state_.never_had_series || !fleet.members.empty())) {
    state_.discovery_error = Fault{FaultKind::empty, "the result has no series"};
  }
}

bool Membership::keeps(TargetHandle member, bool listed) {
  Target& target = targets_[member];
  const bool wanted_elsewhere = std::exchange(target.wanted_elsewhere, false);
  if (const auto& error = observer_.discovery_error()) {
    // A fleet that takes turns with others may never be read twice in a row.
    if (error->kind != FaultKind::skipped) {
      target.absence.note_unknown();
    }
  } else if (listed) {
    target.absence = {};
    ++listed_members_;
  } else if (target.absence.note_missing(observer_.now().steady) >= observer_.policy().forget_after &&
             !wanted_elsewhere) {
    ownership_.expire(member);
    return false;
  }
  return true;
}

std::vector<TargetHandle> Membership::discover() {
  if (observer_.discovery_error()) {
    return {};
  }
  std::erase_if(fleet_.members, [&](TargetHandle member) { return targets_[member].owner != &fleet_; });
  std::erase_if(state_.ceded, [&](const auto& entry) {
    const auto handle = observer_.lists(entry.first) ? targets_.find(entry.first) : std::nullopt;
    return !handle || contest(*handle);
  });
  state_.refused = 0;
  // Mostly these are all that it lists, and then the list need not be gone through.
  if (listed_members_ + taken_.size() + state_.ceded.size() != state_.listed) {
    for (TargetId& id : observer_.members(fleet_.rule.as<Fleet>()->name_space)) {
      if (targets_.room() == 0 && !targets_.find(id)) {
        ++state_.refused;
      } else if (const TargetHandle handle = targets_.add(std::move(id)); targets_[handle].owner != &fleet_) {
        contest(handle);
      }
    }
  }
  const auto id_of = [&](TargetHandle member) -> const TargetId& { return targets_.id(member); };
  const auto first_taken = fleet_.members.end() - std::ssize(taken_);
  std::ranges::sort(first_taken, fleet_.members.end(), {}, id_of);
  std::ranges::inplace_merge(fleet_.members, first_taken, {}, id_of);
  return std::move(taken_);
}

bool Membership::contest(TargetHandle handle) {
  Target& target = targets_[handle];
  if (target.owner == nullptr || may_take_from(*target.owner, handle)) {
    take(handle);
    return true;
  }
  target.wanted_elsewhere = true;
  state_.ceded.try_emplace(targets_.id(handle), FleetState::Ceded::quietly);
  return false;
}

bool Membership::may_take_from(const ActiveRule& owner, TargetHandle handle) const {
  const auto* rival = owner.rule.as<Fleet>();
  if (rival == nullptr || fleet_.rule.position < owner.rule.position) {
    return rival != nullptr;
  }
  // Where both have matched it, an owner that has lost all its series has an outage, and the target has not
  // moved.
  const auto ceded = state_.ceded.find(targets_.id(handle));
  const bool is_outage = ceded != state_.ceded.end() &&
                         ceded->second == FleetState::Ceded::in_a_reported_clash &&
                         std::get<FleetState>(owner.state).discovery_error;
  const Absence& absence = targets_[handle].absence;
  return absence.missing() && (!is_outage || absence.length() >= rival->policy.forget_after);
}

void Membership::take(TargetHandle handle) {
  Target& target = targets_[handle];
  const TargetId& id = targets_.id(handle);
  if (target.owner != nullptr && !target.absence.missing()) {
    target.owner->fleet().ceded.try_emplace(id, FleetState::Ceded::quietly);
  }
  // One by one, so that they are never all in memory twice.
  if (auto warmed = state_.warmed.extract(id); warmed && !target.state.readings) {
    target.state = std::move(warmed.mapped());
  }
  ownership_.claim(handle, fleet_);
  taken_.push_back(handle);
}

void report_clashes(const TargetTable& targets, ActiveRule& fleet, Report& report) {
  for (auto& [id, ceded] : fleet.fleet().ceded) {
    const auto handle = ceded == FleetState::Ceded::quietly ? targets.find(id) : std::nullopt;
    const ActiveRule* owner = handle ? targets[*handle].owner : nullptr;
    if (owner != nullptr && owner->rule.as<Fleet>() != nullptr && !targets[*handle].absence.missing()) {
      ceded = FleetState::Ceded::in_a_reported_clash;
      report.clashes.push_back({id, owner->rule.origin, fleet.rule.origin});
    }
  }
}

}  // namespace trimtab::rules
