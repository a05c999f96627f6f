#include "config/import/scaled_object.h"

#include <algorithm>
#include <utility>

#include "config/import/behavior.h"
#include "config/import/common.h"
#include "config/import/triggers.h"
#include "core/names.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

constexpr double keda_cooldown = 300;
constexpr std::string_view keda_annotations = "autoscaling.keda.sh/";

void import_zero(const Fields& written, Draft& spec) {
  const std::optional<double> cooldown = written["cooldownPeriod"].number();
  if (number_in(spec, "min") == 0) {
    spec.set("idle_after", seconds_as_duration(cooldown.value_or(keda_cooldown)))
        .note("KEDA then goes straight to zero. Trimtab also waits for the scale-down window.");
  } else if (cooldown) {
    spec.note("`cooldownPeriod` is left out: it only applies when the minimum is 0.");
  }
  if (written["pollingInterval"].exists()) {
    spec.note("`pollingInterval` is left out: Trimtab reads every query in each of its cycles.");
  }
  if (written["idleReplicaCount"].exists()) {
    spec.note("`idleReplicaCount` has no equivalent, so the count never goes below the minimum.");
  }
}

void import_fallback(const Fields& fallback, bool fails_on_empty, Draft& spec) {
  if (!fallback.exists()) {
    return;
  }
  Draft& breaker = spec.table("breaker");
  const std::string behavior = fallback["behavior"].text();
  const std::optional<double> replicas = fallback["replicas"].number();
  if (replicas && behavior != "currentReplicas" && behavior != "currentReplicasIfLower") {
    breaker.set("action", std::string("fallback"));
    breaker.set("replicas", std::min(*replicas, number_in(spec, "max")));
  }
  if (behavior != "currentReplicas" && behavior != "currentReplicasIfHigher") {
    breaker.note("KEDA's `fallback` can lower the count. Trimtab never does that on bad data.");
  }
  // KEDA falls back once the failures are more than its threshold.
  breaker.set("trip_after", fallback["failureThreshold"].number().value_or(2) + 1);
  std::vector<std::string> faults{"unreachable", "query_error", "ambiguous"};
  if (fails_on_empty) {
    faults.insert(faults.end(), {"empty", "nan", "infinite"});
  }
  breaker.set("on", std::move(faults));
  fallback.finish(breaker);
}

void import_annotation(const std::string& key, const Fields& value, DraftTarget& target) {
  const std::string_view name = std::string_view(key).substr(keda_annotations.size());
  if (name == "paused-replicas") {
    target.annotations[pin_annotation] = value.text();
  } else if (name == "paused") {
    if (value.flag().value_or(true)) {
      target.annotations[paused_annotation] = "true";
    }
  } else if (name == "paused-scale-in" || name == "paused-scale-out") {
    if (value.flag().value_or(true)) {
      target.spec.table(name.ends_with("in") ? "scale_down" : "scale_up")
          .set("select", std::string("disabled"))
          .note(fmt::format("This is for the annotation {}.", key));
    }
  } else {
    target.spec.note(fmt::format("The annotation {} has no equivalent, and is left out.", quote(key)));
  }
}

void import_annotations(const Fields& annotations, DraftTarget& target) {
  for (const std::string& key : annotations.keys()) {
    if (key.starts_with(keda_annotations)) {
      import_annotation(key, annotations[key], target);
    }
  }
  // In KEDA a count beats a plain pause.
  if (target.annotations.contains(pin_annotation)) {
    target.annotations.erase(paused_annotation);
  }
}

}  // namespace

Result<DraftTarget> import_scaled_object(const Fields& object, const std::string& default_namespace,
                                         Servers& servers) {
  return begin_target(object, default_namespace).and_then([&](DraftTarget target) {
    const Fields written = object["spec"];
    import_bounds(written["minReplicaCount"], 0, written["maxReplicaCount"], target.spec);
    const bool fails_on_empty = import_triggers(written, servers, target.spec);
    import_behavior(written["advanced"]["horizontalPodAutoscalerConfig"]["behavior"], target.spec);
    if (target.spec.find("signal") != nullptr || target.spec.find("schedule") != nullptr) {
      import_zero(written, target.spec);
      import_fallback(written["fallback"], fails_on_empty, target.spec);
      import_annotations(object["metadata"]["annotations"], target);
    }
    return end_target(std::move(target), written);
  });
}

}  // namespace trimtab::config
