#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "rules/policy/workload_selector.h"

namespace trimtab::kube {

/// How a kind's status tells of its replicas.
enum class Shape : std::uint8_t {
  deployment,
  stateful_set,
  replica_set,
  leader_worker_set,
  argo_rollout,
  role_adapter,
  other
};

struct KnownKind {
  std::string_view name;
  std::string_view group;
  /// For manifests. The API server is asked which it serves.
  std::string_view version;
  Shape shape;
};

inline constexpr auto known_kinds = std::to_array<KnownKind>({
    {"Deployment", "apps", "v1", Shape::deployment},
    {"StatefulSet", "apps", "v1", Shape::stateful_set},
    {"ReplicaSet", "apps", "v1", Shape::replica_set},
    {"ReplicationController", "", "v1", Shape::replica_set},
    {"LeaderWorkerSet", "leaderworkerset.x-k8s.io", "v1", Shape::leader_worker_set},
    {"Rollout", "argoproj.io", "v1alpha1", Shape::argo_rollout},
    {"RoleBasedGroupScalingAdapter", "workloads.x-k8s.io", "v1alpha1", Shape::role_adapter},
});

inline Shape shape_of(const rules::Kind& kind) {
  for (const KnownKind& known : known_kinds) {
    if (known.name == kind.name && known.group == kind.group) {
      return known.shape;
    }
  }
  return Shape::other;
}

/// It removes its highest ordinals first, which during a rollout are the pods that are already updated.
constexpr bool is_ordinal(Shape shape) {
  return shape == Shape::stateful_set || shape == Shape::leader_worker_set || shape == Shape::role_adapter;
}

}  // namespace trimtab::kube
