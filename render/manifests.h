#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/result.h"
#include "rules/observation/workload.h"
#include "rules/policy/rule.h"

namespace trimtab::render {

/// The rule by which prometheus-adapter serves the desired counts, to the same HPAs as Trimtab would.
std::string adapter_rule(Duration interval, bool may_have_shadows);

/// YAML for HorizontalPodAutoscalers that follow their targets' desired counts as closely as an HPA can, or
/// for KEDA's ScaledObjects that make such.
class Manifests {
 public:
  /// For ScaledObjects, give the URL at which KEDA finds the daemon.
  explicit Manifests(std::optional<std::string> keda_url) : keda_url_(std::move(keda_url)) {}

  /// Fails for a name that Kubernetes would not take, and for an HPA that would fight an earlier one.
  /// `seen` is for a target of `workloads`, and otherwise null.
  Result<void> add(const TargetId& target, const rules::TargetPolicy& policy,
                   const rules::WorkloadFacts* seen);

  const std::string& text() const { return text_; }

 private:
  Result<void> claim(const std::string& object, const TargetId& target);

  std::optional<std::string> keda_url_;
  /// By the object's kind, namespace and name.
  std::map<std::string, TargetId> owners_;
  std::string text_;
};

}  // namespace trimtab::render
