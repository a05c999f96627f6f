#pragma once

#include <string>

#include "core/result.h"
#include "rules/rule.h"

namespace trimtab::render {

/// A YAML document for a HorizontalPodAutoscaler that follows the target's desired count as closely as an
/// HPA can. Fails for a target whose name Kubernetes would not take.
Result<std::string> hpa_manifest(const TargetId& target, const rules::Rule& rule);

}  // namespace trimtab::render
