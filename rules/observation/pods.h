#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/fault.h"
#include "core/time.h"
#include "rules/policy/workload_selector.h"

namespace trimtab::rules {

/// Each is 0 where the container has none.
struct ContainerRequests {
  std::string name;
  /// In cores.
  double cpu = 0;
  /// In bytes.
  double memory = 0;

  auto operator<=>(const ContainerRequests&) const = default;
};

/// A pod that is ready, and is not being deleted.
struct ReadyPod {
  std::string name;
  WallTime since;
  /// The pods of one template share them.
  std::shared_ptr<const std::vector<ContainerRequests>> containers;
};

/// The workload that a pod belongs to.
struct PodOwner {
  std::string name_space;
  Kind kind;
  std::string name;

  auto operator<=>(const PodOwner&) const = default;
};

/// The ready pods of the watched workloads. A watch changes it between cycles, and no decision points into
/// it.
struct PodDirectory {
  /// Why it is not up to date, if it is not.
  std::optional<Fault> lost;
  std::map<PodOwner, std::vector<ReadyPod>> by_owner;

  std::span<const ReadyPod> of(const PodOwner& owner) const {
    const auto found = by_owner.find(owner);
    return found == by_owner.end() ? std::span<const ReadyPod>() : found->second;
  }
};

}  // namespace trimtab::rules
