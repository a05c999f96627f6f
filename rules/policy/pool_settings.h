#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/duration.h"
#include "core/replicas.h"
#include "core/target_id.h"

namespace trimtab::rules {

/// It has a rule of its own too, for its facts, bounds and writes.
struct Variant {
  TargetId target;
  /// Of its workload, which its pods' names begin with.
  std::string workload_name;
  double cost = 1;
  /// The capacity of one replica, in parts.
  Replicas size = 1;
};

struct PoolSettings {
  std::vector<Variant> variants;
  /// Where a target counts replicas, a pool counts parts: so many make a unit of capacity, and a whole number
  /// of them any replica.
  Replicas parts_in_a_unit = 1;
  Duration pending_timeout = std::chrono::minutes(10);
};

/// What a variant's own rule knows of its place.
struct Membership {
  TargetId pool;
  std::string accelerator;
};

/// When the pods of an LLM server count as full.
struct Saturation {
  double kv_limit = 0.8;
  double kv_spare = 0.1;
  double queue_limit = 5;
  double queue_spare = 3;
  /// Without one, a pod is known by its name.
  std::optional<std::string> variant_label;
};

/// A floor from the decision of another target or pool.
struct AtLeast {
  /// An empty namespace is the target's own.
  TargetId of;
  double ratio = 1;

  TargetId source_for(const TargetId& target) const {
    return {of.name_space.empty() ? target.name_space : of.name_space, of.name};
  }
};

}  // namespace trimtab::rules
