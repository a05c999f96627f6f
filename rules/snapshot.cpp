#include "rules/snapshot.h"

#include <algorithm>

namespace trimtab::rules {

namespace {

const Decision* find_in(const std::vector<Snapshot::Entry>& decisions, const TargetId& target) {
  const auto found = std::ranges::lower_bound(decisions, target, {}, &Decision::target);
  return found != decisions.end() && (*found)->target == target ? found->get() : nullptr;
}

}  // namespace

const UnknownFleet* Snapshot::unknown_fleet_in(std::string_view name_space) const {
  const auto found = std::ranges::find_if(unknown_fleets, [&](const UnknownFleet& fleet) {
    return fleet.namespaces.empty() || std::ranges::count(fleet.namespaces, name_space) > 0;
  });
  return found != unknown_fleets.end() ? &*found : nullptr;
}

const Decision* Snapshot::find(const TargetId& target) const {
  return find_in(decisions, target);
}

const Decision* Snapshot::find_pool(const TargetId& pool) const {
  return find_in(pools, pool);
}

const Decision* Snapshot::find_any(const TargetId& id) const {
  const Decision* target = find(id);
  return target != nullptr ? target : find_pool(id);
}

std::span<const Snapshot::Entry> Snapshot::in_namespace(std::string_view name_space) const {
  return std::ranges::equal_range(decisions, name_space, {}, [](const Entry& entry) -> std::string_view {
    return entry->target.name_space;
  });
}

void Snapshot::renew(std::span<const Entry> newer) {
  auto place = decisions.end();
  for (const Entry& decision : newer) {
    const auto is_its_place = [&] {
      return place != decisions.end() && (*place)->target == decision->target;
    };
    if (!is_its_place()) {
      place = std::ranges::lower_bound(decisions, decision->target, {}, &Decision::target);
    }
    if (is_its_place()) {
      *place++ = decision;
    }
  }
}

}  // namespace trimtab::rules
