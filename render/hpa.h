#pragma once

#include <map>
#include <string>

#include "core/result.h"
#include "rules/rule.h"

namespace trimtab::render {

/// YAML for HorizontalPodAutoscalers that follow their targets' desired counts as closely as an HPA can.
class HpaManifests {
 public:
  /// Fails for a name that Kubernetes would not take, and for an HPA that would fight an earlier one.
  /// `seen` is for a target of `workloads`, and otherwise null.
  Result<void> add(const TargetId& target, const rules::Rule& rule, const rules::WorkloadFacts* seen);

  const std::string& text() const { return text_; }

 private:
  Result<void> claim(const std::string& object, const TargetId& target);

  /// By the object's kind, namespace and name.
  std::map<std::string, TargetId> owners_;
  std::string text_;
};

}  // namespace trimtab::render
