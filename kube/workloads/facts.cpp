#include "kube/workloads/facts.h"

#include <algorithm>

#include "core/text.h"

namespace trimtab::kube {
namespace {

void take_count(const Count& count, std::int64_t generation, rules::WorkloadFacts& facts) {
  facts.replicas = count.replicas;
  facts.ready = count.ready;
  facts.rolling_out = count.rolling_out;
  facts.manager = count.manager;
  facts.generation = generation;
}

// The count that runs is the group's. Where the adapter agrees, its controller may only have copied it.
void take_role(const Store& groups, const TargetId& id, const Object& adapter, rules::WorkloadFacts& facts) {
  const auto& [own, role_name] = std::get<Scalable>(adapter.body);
  const auto [group_id, group, role] = find_role(groups, id, adapter);
  if (role == nullptr) {
    facts.replicas.reset();
    facts.problem =
        fmt::format("there is no RoleBasedGroup {} with the role {}", quote(group_id.name), quote(role_name));
    return;
  }
  take_count(role->count, group->generation, facts);
  if (own.replicas == role->count.replicas && !own.manager.empty()) {
    facts.manager = own.manager;
  }
  facts.labels.insert(group->object.labels.begin(), group->object.labels.end());
  facts.annotations.insert(group->object.annotations.begin(), group->object.annotations.end());
}

std::vector<rules::Autoscaler> autoscalers(const Store& hpas, const TargetId& id, const rules::Kind& kind) {
  std::vector<rules::Autoscaler> found;
  for (const TargetId& hpa_id : hpas.about(id)) {
    if (const Hpa& hpa = std::get<Hpa>(hpas.find(hpa_id)->object.body); hpa.scales == kind) {
      found.emplace_back(hpa.autoscaler).name = hpa_id.name;
    }
  }
  return found;
}

}  // namespace

FoundRole find_role(const Store& groups, const TargetId& adapter_id, const Object& adapter) {
  FoundRole found{{adapter_id.name_space, adapter.subjects.front()}};
  if (const Store::Entry* group = groups.find(found.group_id)) {
    const auto& roles = std::get<Roles>(group->object.body);
    if (const auto role = std::ranges::find(roles, std::get<Scalable>(adapter.body).role, &Role::name);
        role != roles.end()) {
      found.group = group;
      found.role = &*role;
    }
  }
  return found;
}

std::optional<rules::WorkloadFacts> facts_of(const TargetId& id, rules::Workload object,
                                             const Stores& stores) {
  const Store::Entry* entry = stores.workloads->find(id);
  if (entry == nullptr) {
    return std::nullopt;
  }
  const Object& own = entry->object;
  object.name = id.name;
  rules::WorkloadFacts facts{id.name_space, std::move(object), own.uid,
                             own.created,   own.labels,        own.annotations};
  take_count(std::get<Scalable>(own.body).count, entry->generation, facts);
  if (stores.groups != nullptr) {
    take_role(*stores.groups, id, own, facts);
  } else if (!facts.replicas) {
    facts.problem = "the workload's spec has no count";
  }
  if (stores.versions != nullptr) {
    facts.version_state = stores.versions->state_of(id, facts.replicas == 0);
  }
  if (stores.hpas != nullptr) {
    facts.autoscalers = autoscalers(*stores.hpas, id, facts.object.kind);
  }
  return facts;
}

}  // namespace trimtab::kube
