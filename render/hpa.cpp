#include "render/hpa.h"

#include <algorithm>

#include <yaml-cpp/yaml.h>

#include "core/names.h"
#include "core/text.h"

namespace trimtab::render {
namespace {

/// Long enough for `current` to catch up, should a restarted daemon start from a count that lags.
constexpr int scale_down_cycles = 4;
constexpr std::chrono::seconds longest_window(3600);

/// A name such as `no` or `1e3` has to stay a string.
std::string yaml_string(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::DoubleQuoted << text;
  return emitter.c_str();
}

Result<void> check_names(const TargetId& target, const rules::Workload& workload) {
  if (!is_dns_label(target.name_space)) {
    return fail("{} is not a valid Kubernetes namespace", quote(target.name_space));
  }
  if (!is_kubernetes_label_value(target.name)) {
    return fail("an HPA cannot select the name {}: a label value has at most 63 letters, digits, -, _ and .",
                quote(target.name));
  }
  if (!is_dns_subdomain(workload.name)) {
    return fail("{} cannot be the name of a Deployment: set `workload`", quote(workload.name));
  }
  return {};
}

std::string document(const std::string& name, const TargetId& target, const rules::Workload& workload,
                     const rules::Rule& rule) {
  const auto window =
      std::min(std::chrono::ceil<std::chrono::seconds>(scale_down_cycles * rule.interval), longest_window);
  // An HPA takes no bound of 0, and an annotation can lower a watched workload's floor.
  const rules::Bounds widest = rule.limits.widest();
  return fmt::format(
      R"(---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {name}
  namespace: {namespace}
  labels:
    app.kubernetes.io/managed-by: trimtab
spec:
  scaleTargetRef:
    apiVersion: {api_version}
    kind: {kind}
    name: {workload}
  minReplicas: {min}
  maxReplicas: {max}
  metrics:
    - type: External
      external:
        metric:
          name: {metric}
          selector:
            matchLabels:
              {label}: {target}
        target:
          type: AverageValue
          averageValue: "1"
  behavior:
    scaleUp:
      stabilizationWindowSeconds: 0
      tolerance: "0"
      policies:
        - {{type: Pods, value: {max}, periodSeconds: 1}}
    scaleDown:
      stabilizationWindowSeconds: {window}
      tolerance: "0"
      policies:
        - {{type: Percent, value: 100, periodSeconds: 1}}
)",
      fmt::arg("name", yaml_string(name)), fmt::arg("namespace", yaml_string(target.name_space)),
      fmt::arg("api_version", yaml_string(workload.api_version())),
      fmt::arg("kind", yaml_string(workload.kind.name)), fmt::arg("workload", yaml_string(workload.name)),
      fmt::arg("min", rule.watch ? 1 : std::max(widest.min, 1)), fmt::arg("max", std::max(widest.max, 1)),
      fmt::arg("metric", desired_metric), fmt::arg("label", target_label),
      fmt::arg("target", yaml_string(target.name)), fmt::arg("window", window.count()));
}

}  // namespace

Result<void> HpaManifests::add(const TargetId& target, const rules::Rule& rule,
                               const rules::WorkloadFacts* seen) {
  const rules::Workload workload =
      seen != nullptr ? seen->object
                      : rule.workload.value_or(rules::Workload{{"apps", "Deployment"}, "v1", target.name});
  const std::string& name = is_dns_subdomain(target.name) ? target.name : workload.name;
  return check_names(target, workload)
      .and_then([&] {
        return claim(fmt::format("{} {}/{}", workload.kind.name, target.name_space, workload.name), target);
      })
      .and_then([&] { return claim(fmt::format("HPA {}/{}", target.name_space, name), target); })
      .map([&] { text_ += document(name, target, workload, rule); });
}

Result<void> HpaManifests::claim(const std::string& object, const TargetId& target) {
  if (const auto [owner, is_new] = owners_.try_emplace(object, target); !is_new) {
    return fail("the targets {} and {} would share the {}", owner->second.path(), target.path(), object);
  }
  return {};
}

}  // namespace trimtab::render
