#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/labels.h"
#include "core/replicas.h"
#include "core/target_id.h"
#include "core/time.h"

namespace trimtab::kube {

class JsonView;

struct Condition {
  std::string type;
  bool is_true = false;
  std::string reason;
  std::string message;
  /// As Kubernetes writes a time.
  std::string since;
};

/// How a shadow has compared with its workload.
struct ShadowReport {
  struct Side {
    double replica_hours = 0;
    std::int64_t changes = 0;
    Duration higher_for{};
    Replicas most_above = 0;
  };

  Duration length{};
  Side own;
  Side real;
};

struct AutoscalerStatus {
  std::int64_t observed_generation = 0;
  std::optional<Replicas> desired;
  std::optional<Replicas> current;
  std::string reason;
  std::string message;
  std::string last_good_spec;
  std::vector<Condition> conditions;
  /// Of one that has been read back, only the length is known.
  std::optional<ShadowReport> shadow;

  /// Null if there is none.
  const Condition* condition(std::string_view type) const;
};

/// As JSON without blanks.
inline constexpr std::size_t longest_spec = std::size_t{64} * 1024;

struct AutoscalerObject {
  TargetId id;
  std::string uid;
  WallTime created;
  std::int64_t generation = 0;
  /// As JSON. Empty if it is missing or too long.
  std::string spec;
  /// Only Trimtab's.
  Labels annotations;
  AutoscalerStatus status;
  bool is_being_deleted = false;
};

AutoscalerObject read_autoscaler_object(const JsonView& object);

/// A merge patch that leaves nothing of an earlier status, and that fails on another object of the same name.
std::string status_patch(const std::string& uid, const AutoscalerStatus& status);

/// Of the Autoscalers of a namespace, or of all if that is empty.
std::string autoscalers_path(const std::string& name_space);

}  // namespace trimtab::kube
