#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "rules/observation/workload.h"

namespace trimtab::kube {

/// Of a workload, or of a role.
struct Count {
  std::optional<Replicas> replicas;
  Replicas ready = 0;
  bool rolling_out = false;
  std::string manager;

  bool operator==(const Count&) const = default;
};

struct Scalable {
  Count count;
  /// For a RoleBasedGroupScalingAdapter.
  std::string role;

  bool operator==(const Scalable&) const = default;
};

struct Role {
  std::string name;
  Count count;
  std::optional<Replicas> updated;

  bool operator==(const Role&) const = default;
};

/// Of a RoleBasedGroup, in the order of its spec.
using Roles = std::vector<Role>;

struct VersionState {
  std::string name;
  /// A drained version keeps its workers until then.
  WallTime kept_until = WallTime::min();

  bool operator==(const VersionState&) const = default;
};

/// Of a Temporal WorkerDeployment, by the name of each version's Deployment.
using VersionStates = std::map<std::string, VersionState>;

struct Hpa {
  rules::Kind scales;
  rules::Autoscaler autoscaler;

  bool operator==(const Hpa&) const = default;
};

/// The fields of an object that are in use. Whatever else changes leaves it equal.
struct Object {
  std::string uid;
  WallTime created;
  Labels labels;
  Labels annotations;
  /// The names of those in its namespace that it is about: an HPA's workload, an adapter's group, and the
  /// Deployments of versions.
  std::vector<std::string> subjects;
  std::variant<Scalable, Roles, VersionStates, Hpa> body;

  bool operator==(const Object&) const = default;
};

/// An object as it was read.
struct Revision {
  TargetId id;
  std::string version;
  std::int64_t generation = 0;
  /// Absent if it is being deleted.
  std::optional<Object> object;
  /// The labels that no rule reads, each as `key=value,`, for a rule that comes to need one.
  std::string spare_labels;
};

/// Which objects of a kind are followed, and what is kept of them.
struct WatchSpec {
  enum class Use : std::uint8_t { workloads, groups, versions, hpas };

  rules::Kind kind;
  Use use = Use::workloads;
  /// Empty for all.
  std::string name_space;
  std::string selector;
  std::set<std::string, std::less<>> labels;
  /// Besides Trimtab's own.
  std::set<std::string, std::less<>> annotations;

  /// It keeps all that the other would, which is of the same kind and use.
  bool includes(const WatchSpec& other) const {
    return (name_space.empty() || name_space == other.name_space) &&
           (selector.empty() || selector == other.selector) && std::ranges::includes(labels, other.labels) &&
           std::ranges::includes(annotations, other.annotations);
  }
  bool has_same_objects(const WatchSpec& other) const {
    return std::tie(kind, use, name_space, selector) ==
           std::tie(other.kind, other.use, other.name_space, other.selector);
  }
};

/// Where the API server has a kind.
struct Resource {
  /// As `/apis/apps/v1`.
  std::string root;
  std::string version;
  std::string kind;
  std::string plural;
  /// A JSON pointer.
  std::string replicas_at = "/spec/replicas";

  /// Of all namespaces, if that is empty.
  std::string path(const std::string& name_space) const {
    return root + (name_space.empty() ? "" : "/namespaces/" + name_space) + '/' + plural;
  }
};

}  // namespace trimtab::kube
