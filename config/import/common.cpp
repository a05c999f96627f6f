#include "config/import/common.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"

namespace trimtab::config {
namespace {

constexpr double usual_max = 100;

std::string as_signal_name(std::string_view wanted) {
  constexpr std::size_t longest = 60;
  std::string name(wanted.substr(0, longest));
  const auto is_odd = [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; };
  std::ranges::replace_if(name, is_odd, '_');
  return name;
}

/// With such a label, the tool that has deployed the original would take the copy for its own, and might
/// prune it.
bool marks_ownership(std::string_view key) {
  constexpr std::array<std::string_view, 6> parts{"app.kubernetes.io/managed-by",
                                                  "app.kubernetes.io/instance",
                                                  "helm.sh/",
                                                  "fluxcd.io/",
                                                  "argoproj.io/",
                                                  "keda.sh/"};
  return std::ranges::any_of(parts,
                             [&](std::string_view part) { return key.find(part) != std::string_view::npos; });
}

bool is_taken(const std::string& name, const Draft& signals) {
  constexpr std::array<std::string_view, 7> facts{"current", "ready",    "rollout", "activity",
                                                  "state",   "min_from", "max_from"};
  return std::ranges::count(facts, name) > 0 || std::ranges::any_of(signals.parts, [&](const Draft& signal) {
           return std::get<std::string>(signal.find("name")->content) == name;
         });
}

}  // namespace

Result<DraftTarget> begin_target(const Fields& object, const std::string& default_namespace) {
  const Fields reference = object["spec"]["scaleTargetRef"];
  DraftTarget target{.id = {object["metadata"]["namespace"].name(), object["metadata"]["name"].name()},
                     .api_version = reference["apiVersion"].text(),
                     .kind = reference["kind"].name(),
                     .workload = reference.first_of({"name", "deploymentName"}).name()};
  if (target.workload.empty()) {
    return fail("it has no `spec.scaleTargetRef.name`");
  }
  target.id.name_space = target.id.name_space.empty() ? default_namespace : target.id.name_space;
  target.id.name = target.id.name.empty() ? target.workload : target.id.name;
  target.kind = target.kind.empty() ? "Deployment" : target.kind;
  // Deployments left this group long ago, but an HPA still finds them by it.
  if (target.api_version.starts_with("extensions/")) {
    target.api_version = "apps/v1";
  }
  const Fields labels = object["metadata"]["labels"];
  for (const std::string& key : labels.keys()) {
    if (const std::string value = labels[key].name();
        !marks_ownership(key) && is_kubernetes_label_key(key) && is_kubernetes_label_value(value)) {
      target.labels.emplace(key, value);
    }
  }
  reference.finish(target.spec);
  return target;
}

void import_bounds(const Fields& min, double default_min, const Fields& max, Draft& spec) {
  // A stand-in for a placeholder must not allow zero.
  const double lowest = min.number().value_or(min.exists() ? 1 : default_min);
  min.finish(spec.set("min", lowest));
  Draft& highest = spec.set("max", max.number().value_or(std::max(usual_max, lowest)));
  max.finish(highest);
}

double number_in(const Draft& table, std::string_view key) {
  return std::get<double>(table.find(key)->content);
}

Result<double> import_threshold(const Fields& threshold, Draft& signal) {
  const std::optional<double> number = threshold.number();
  threshold.finish(signal);
  if (number.value_or(0) > 0) {
    return *number;
  }
  if (!number && threshold.has_placeholder()) {
    return 1;
  }
  return fail("`{}` has to be a number above 0", threshold.path());
}

Result<void> import_resource(const std::string& resource, const Fields& threshold, bool is_utilization,
                             const std::string& container, Draft& signal) {
  if (resource != "cpu" && resource != "memory") {
    return fail("the resource {} is neither cpu nor memory", quote(resource));
  }
  return import_threshold(threshold, signal).map([&](double amount) {
    signal.set("resource", resource)
        .note("This is read from cAdvisor's series in Prometheus, and not from metrics-server.");
    signal.set(is_utilization ? "utilization" : "per_replica", is_utilization ? amount / 100 : amount);
    if (!container.empty()) {
      signal.set("container", container);
    }
  });
}

void add_signal(Draft signal, std::string_view wanted_name, Draft& spec) {
  Draft& signals = spec.list("signal");
  std::string name = as_signal_name(wanted_name);
  for (int count = 2; is_taken(name, signals); ++count) {
    name = fmt::format("{}-{}", as_signal_name(wanted_name), count);
  }
  signal.parts.push_front({"name", std::move(name)});
  signals.parts.push_back(std::move(signal));
}

Result<DraftTarget> end_target(DraftTarget target, const Fields& spec) {
  if (target.spec.find("signal") == nullptr && target.spec.find("schedule") == nullptr) {
    return fail("it has nothing that Trimtab can scale by. {}", join(target.spec.notes, " "));
  }
  spec.finish(target.spec);
  return target;
}

}  // namespace trimtab::config
