#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "kube/watch/object.h"
#include "rules/policy/policy.h"

namespace trimtab::kube {

/// The streams that tell of one kind of workload.
struct WatchSpecs {
  WatchSpec workloads;
  std::optional<WatchSpec> groups;
  std::optional<WatchSpec> versions;
  std::optional<WatchSpec> hpas;
};

/// One stream for each kind, as narrow as all the policies, which have to watch, allow. Kinds of workload
/// share that of HPAs.
std::map<rules::Kind, WatchSpecs> watch_specs_of(std::span<const rules::TargetPolicy* const> policies);

}  // namespace trimtab::kube
