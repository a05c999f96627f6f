#include "config/autoscalers/claims.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace trimtab::config {
namespace {

Refusal taken_by_file(std::string_view what) {
  return {"Conflict", fmt::format("{} belongs to a target of the administrator's configuration", what)};
}

/// The names under which the fleet could have the object's name or its workload.
std::vector<TargetId> stakes_in(const rules::Fleet& fleet, const rules::NamedTarget& wanted) {
  const rules::WorkloadSelector* watch = fleet.policy.watch();
  if (watch != nullptr && !watch->namespaces.empty() &&
      std::ranges::count(watch->namespaces, wanted.id.name_space) == 0) {
    return {};
  }
  std::vector<TargetId> stakes{wanted.id};
  const rules::Workload& workload = *wanted.policy.workload;
  if (!wanted.policy.shadow && !fleet.policy.shadow && (watch == nullptr || watch->kind == workload.kind)) {
    stakes.push_back({wanted.id.name_space, workload.name});
  }
  return stakes;
}

}  // namespace

FileClaims::FileClaims(const rules::Rules& all) {
  for (const rules::Rule& rule : all) {
    if (rule.as<rules::Pool>() != nullptr) {
      names_.emplace(*rule.name(), &rule);
    }
    for (const auto& [target, policy] : parts_of(rule)) {
      if (target == nullptr) {
        fleets_.push_back(&rule);
        continue;
      }
      names_.emplace(*target, &rule);
      if (!policy.shadow) {
        const rules::Workload workload =
            policy.workload.value_or(rules::Workload{{"apps", "Deployment"}, "v1", target->name});
        workloads_.try_emplace({workload.kind, {target->name_space, workload.name}}, &rule);
      }
    }
  }
}

std::optional<Refusal> FileClaims::contest(const rules::NamedTarget& wanted, bool is_in_force,
                                           const FleetLookup& is_listed_by) const {
  const rules::Workload& workload = *wanted.policy.workload;
  if (!wanted.policy.shadow && workloads_.contains({workload.kind, {wanted.id.name_space, workload.name}})) {
    return taken_by_file(workload.path());
  }
  if (names_.contains(wanted.id)) {
    return taken_by_file("its name");
  }
  std::optional<Refusal> doubt;
  for (const rules::Rule* fleet : fleets_) {
    for (const TargetId& stake : stakes_in(*fleet->as<rules::Fleet>(), wanted)) {
      const std::optional<bool> is_listed = is_listed_by(fleet->id, stake);
      if (is_listed == true) {
        return taken_by_file(stake.name == workload.name && !wanted.policy.shadow ? workload.path()
                                                                                  : "its name");
      }
      if (!is_listed && !is_in_force) {
        doubt = {
            "Pending",
            "it is not known yet whether a fleet of the administrator's configuration already scales its "
            "workload"};
      }
    }
  }
  return doubt;
}

std::optional<TargetId> FileClaims::followed_by(const TargetId& target) const {
  const auto found = names_.find(target);
  if (found == names_.end() || !found->second->policy()->at_least) {
    return std::nullopt;
  }
  return found->second->policy()->at_least->source_for(*found->second->name());
}

bool TeamClaims::follows_itself(const rules::NamedTarget& wanted, const FileClaims& file) const {
  const auto followed_by = [](const rules::NamedTarget& target) {
    return target.policy.at_least ? std::optional(target.policy.at_least->source_for(target.id))
                                  : std::nullopt;
  };
  std::set<TargetId> passed;
  std::optional<TargetId> next = followed_by(wanted);
  while (next && *next != wanted.id && passed.insert(*next).second) {
    const auto own = next->name_space == wanted.id.name_space ? names_.find(next->name) : names_.end();
    next = own != names_.end() ? followed_by(*own->second) : file.followed_by(*next);
  }
  return next == wanted.id;
}

std::optional<Refusal> TeamClaims::take_in(const rules::NamedTarget& wanted, const FileClaims& file) {
  if (follows_itself(wanted, file)) {
    return Refusal{"Conflict", "`atLeast` forms a cycle, in which no target could ever scale down"};
  }
  if (const rules::Workload& workload = *wanted.policy.workload; !wanted.policy.shadow) {
    if (const auto [owner, is_new] =
            workloads_.try_emplace({workload.kind.group, workload.kind.name, workload.name}, &wanted);
        !is_new) {
      return Refusal{"Conflict", fmt::format("the older Autoscaler {} already scales {}",
                                             owner->second->id.name, workload.path())};
    }
  }
  names_.emplace(wanted.id.name, &wanted);
  return std::nullopt;
}

}  // namespace trimtab::config
