#pragma once

#include <optional>

#include "kube/watch/store.h"
#include "kube/workloads/version_watch.h"

namespace trimtab::kube {

/// What is known of one kind of workload. All but the first may be null.
struct Stores {
  const Store* workloads;
  const Store* groups;
  const VersionWatch* versions;
  const Store* hpas;
};

/// The role that an adapter scales, with its group. Both are null if there is none.
struct FoundRole {
  TargetId group_id;
  const Store::Entry* group = nullptr;
  const Role* role = nullptr;
};

FoundRole find_role(const Store& groups, const TargetId& adapter_id, const Object& adapter);

/// Puts together what the stores say of a workload, if it exists. `object` gives its kind and version.
std::optional<rules::WorkloadFacts> facts_of(const TargetId& id, rules::Workload object,
                                             const Stores& stores);

}  // namespace trimtab::kube
