#include "render/manifests.h"

#include <algorithm>

#include <yaml-cpp/yaml.h>

#include "core/names.h"
#include "core/text.h"

namespace trimtab::render {
namespace {

/// Long enough for `current` to catch up, should a restarted daemon start from a count that lags.
constexpr int scale_down_cycles = 4;
constexpr std::chrono::seconds longest_window(3600);
constexpr std::chrono::minutes longest_scrape_interval(1);
/// KEDA refuses a longer name, for a ScaledObject and for its HPA.
constexpr std::size_t longest_keda_name = 63;
constexpr std::string_view keda_hpa_prefix = "keda-hpa-";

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

std::chrono::seconds window_of(const rules::TargetPolicy& policy) {
  return std::min(std::chrono::ceil<std::chrono::seconds>(scale_down_cycles * policy.interval),
                  longest_window);
}

std::string head(std::string_view api_version, std::string_view kind, const std::string& name,
                 const TargetId& target, const rules::Workload& workload) {
  return fmt::format(R"(---
apiVersion: {}
kind: {}
metadata:
  name: {}
  namespace: {}
  labels:
    app.kubernetes.io/managed-by: trimtab
spec:
  scaleTargetRef:
    apiVersion: {}
    kind: {}
    name: {}
)",
                     api_version, kind, yaml_string(name), yaml_string(target.name_space),
                     yaml_string(workload.api_version()), yaml_string(workload.kind.name),
                     yaml_string(workload.name));
}

/// An HPA takes no bound of 0.
Replicas highest(const rules::TargetPolicy& policy) {
  return std::max(policy.bounds.widest().max, 1);
}

/// An annotation can lower a watched workload's floor.
Replicas lowest(const rules::TargetPolicy& policy) {
  return policy.watch() != nullptr ? 0 : policy.bounds.widest().min;
}

std::string behavior(const rules::TargetPolicy& policy, std::string_view indent) {
  return fmt::format(R"({0}behavior:
{0}  scaleUp:
{0}    stabilizationWindowSeconds: 0
{0}    tolerance: "0"
{0}    policies:
{0}      - {{type: Pods, value: {1}, periodSeconds: 1}}
{0}  scaleDown:
{0}    stabilizationWindowSeconds: {2}
{0}    tolerance: "0"
{0}    policies:
{0}      - {{type: Percent, value: 100, periodSeconds: 1}}
)",
                     indent, highest(policy), window_of(policy).count());
}

std::string hpa_spec(const TargetId& target, const rules::TargetPolicy& policy) {
  return fmt::format(R"(  minReplicas: {}
  maxReplicas: {}
  metrics:
    - type: External
      external:
        metric:
          name: {}
          selector:
            matchLabels:
              {}: {}
        target:
          type: AverageValue
          averageValue: "1"
)",
                     std::max(lowest(policy), 1), highest(policy), desired_metric, target_label,
                     yaml_string(target.name)) +
         behavior(policy, "  ");
}

/// Where KEDA's own name for the HPA would be too long, the HPA is named as its ScaledObject is.
std::string keda_hpa_name(const std::string& name) {
  return keda_hpa_prefix.size() + name.size() > longest_keda_name
             ? fmt::format("      name: {}\n", yaml_string(name))
             : "";
}

// KEDA's Prometheus scaler would take a missing gauge for 0. This one holds on an error.
std::string keda_spec(const std::string& name, const TargetId& target, const rules::TargetPolicy& policy,
                      const std::string& url) {
  const std::string route = fmt::format("{}/api/v1/targets/{}/{}/desired", url,
                                        percent_encode(target.name_space), percent_encode(target.name));
  return fmt::format(R"(  minReplicaCount: {}
  maxReplicaCount: {}
  pollingInterval: {}
  cooldownPeriod: {}
  triggers:
    - type: metrics-api
      metricType: AverageValue
      metadata:
        url: {}
        valueLocation: desired
        targetValue: "1"
  advanced:
    horizontalPodAutoscalerConfig:
)",
                     lowest(policy), highest(policy),
                     std::chrono::ceil<std::chrono::seconds>(policy.interval).count(),
                     window_of(policy).count(), yaml_string(route)) +
         keda_hpa_name(name) + behavior(policy, "      ");
}

}  // namespace

// An HPA adds up what it is given, so instances are made one. A stalled instance and a paused target give
// nothing, on which it holds.
std::string adapter_rule(Duration interval, bool may_have_shadows) {
  return fmt::format(
      R"(externalRules:
  - seriesQuery: '{0}{{{1}!="",{2}!=""}}'
    resources:
      overrides:
        {2}: {{resource: namespace}}
    name:
      as: {0}
    metricsQuery: >-
      max by ({2}, {1}) (<<.Series>>{{<<.LabelMatchers>>}}
      and on (job, instance) (time() - trimtab_last_cycle_timestamp_seconds < {3}))
      unless on ({2}, {1}) trimtab_decision_info{{reason="paused"}}{4}
)",
      desired_metric, target_label, namespace_label,
      std::chrono::ceil<std::chrono::seconds>((scale_down_cycles * interval) + longest_scrape_interval)
          .count(),
      may_have_shadows
          ? fmt::format("\n      unless on ({}, {}) trimtab_shadow", namespace_label, target_label)
          : "");
}

Result<void> Manifests::add(const TargetId& target, const rules::TargetPolicy& policy,
                            const rules::WorkloadFacts* seen) {
  const rules::Workload workload =
      seen != nullptr ? seen->object
                      : policy.workload.value_or(rules::Workload{{"apps", "Deployment"}, "v1", target.name});
  const std::string& name = is_dns_subdomain(target.name) ? target.name : workload.name;
  if (keda_url_ && name.size() > longest_keda_name) {
    return fail("{} is too long for a ScaledObject: give the target a `name` in lower case, without _",
                quote(name));
  }
  return check_names(target, workload)
      .and_then([&] {
        return claim(fmt::format("{} {}/{}", workload.kind.name, target.name_space, workload.name), target);
      })
      .and_then([&] { return claim(fmt::format("HPA {}/{}", target.name_space, name), target); })
      .map([&] {
        text_ += keda_url_ ? head("keda.sh/v1alpha1", "ScaledObject", name, target, workload) +
                                 keda_spec(name, target, policy, *keda_url_)
                           : head("autoscaling/v2", "HorizontalPodAutoscaler", name, target, workload) +
                                 hpa_spec(target, policy);
      });
}

Result<void> Manifests::claim(const std::string& object, const TargetId& target) {
  if (const auto [owner, is_new] = owners_.try_emplace(object, target); !is_new) {
    return fail("the targets {} and {} would share the {}", owner->second.path(), target.path(), object);
  }
  return {};
}

}  // namespace trimtab::render
