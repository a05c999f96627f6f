#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/document/value.h"
#include "core/replicas.h"
#include "kube/settings.h"
#include "rules/policy/budget.h"

namespace trimtab::config {

enum class PodWatching : std::uint8_t { if_needed, always, never };

/// What the Autoscalers of some namespaces may have of a budget.
struct Grant {
  /// None means all.
  std::vector<std::string> namespaces;
  rules::Budget budget;
  int highest_priority = 0;
};

/// `[autoscalers]`: the terms on which the administrator serves teams' objects.
struct AutoscalerTerms {
  kube::AutoscalerScope scope;
  /// By the name that an Autoscaler gives, the name in `query::Sources`. The empty one is its default.
  std::map<std::string, std::string> sources{{"", ""}};
  Replicas most_replicas = 1000;
  std::size_t per_namespace = 200;
  /// Under their TOML keys. They add up.
  std::vector<Table> defaults;
  std::vector<Grant> grants;
  /// These two are from the top of the file.
  std::vector<std::string> compat;
  PodWatching pods = PodWatching::if_needed;
};

}  // namespace trimtab::config
