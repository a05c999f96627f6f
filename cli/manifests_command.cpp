#include <algorithm>
#include <map>
#include <set>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/live_cycle.h"
#include "config/autoscalers/definition.h"
#include "net/url.h"
#include "render/manifests.h"

namespace trimtab::cli {
namespace {

struct Found {
  std::string origin;
  std::shared_ptr<const rules::TargetPolicy> policy;
  /// Only for a target of `workloads`.
  std::shared_ptr<const rules::WorkloadFacts> workload;
};
using Targets = std::map<TargetId, Found>;

/// Prometheus and Kubernetes are asked only if there is a fleet, whose targets nobody else knows.
std::optional<Targets> find_targets(config::Settings settings) {
  Targets targets;
  std::set<std::tuple<std::string, rules::Kind, std::string>> named;
  for (const rules::Rule& rule : settings.rules) {
    for (const auto& [target, policy] : parts_of(rule)) {
      if (target != nullptr && policy.workload && !policy.yields_to_fleets) {
        named.emplace(target->name_space, policy.workload->kind, policy.workload->name);
      }
      if (target != nullptr) {
        targets.try_emplace(*target, Found{rule.origin, rule.share(policy)});
      }
    }
  }
  std::erase_if(settings.rules, [](const rules::Rule& rule) { return rule.as<rules::Fleet>() == nullptr; });
  const LiveCycle cycle = run_live_cycle(std::move(settings));
  std::ranges::for_each(cycle.clashes, complain);
  std::ranges::for_each(cycle.empty_fleets, complain);
  for (const auto& decision : cycle.snapshot->decisions) {
    if (!decision->workload || !named.contains({decision->target.name_space, decision->workload->object.kind,
                                                decision->workload->object.name})) {
      const rules::Rule& fleet = cycle.owners.at(decision->target);
      targets.try_emplace(decision->target, Found{fleet.origin, fleet.share(fleet.as<rules::Fleet>()->policy),
                                                  decision->workload});
    }
  }
  return cycle.empty_fleets.empty() ? std::optional(std::move(targets)) : std::nullopt;
}

bool may_have_shadows(const config::Settings& settings) {
  return settings.autoscalers || std::ranges::any_of(settings.rules, [](const rules::Rule& rule) {
           return rule.policy() != nullptr && rule.policy()->shadow;
         });
}

// Prints all or nothing: half a list, piped to `kubectl apply --prune`, would delete the other half.
Exit print_all(const Targets& targets, render::Manifests all) {
  bool complete = true;
  for (const auto& [target, found] : targets) {
    if (found.policy->shadow || (found.policy->write && found.policy->yields_to_fleets)) {
      complain(fmt::format("{}: {} is left out, since {}", found.origin, target.path(),
                           found.policy->shadow ? "it is a shadow" : "its mode is Write"));
    } else if (const auto added = all.add(target, *found.policy, found.workload.get()); !added) {
      complain(fmt::format("{}: {}", found.origin, added.error().message));
      complete = false;
    }
  }
  print(complete ? all.text() : "");
  return complete ? Exit::success : Exit::failure;
}

}  // namespace

Exit manifests(const ConfigPaths& paths, const ManifestFlags& flags) {
  const bool for_keda = flags.consumer == "keda";
  const auto url = net::parse_base_url(flags.url.empty() ? chart_url : flags.url);
  if (!url || (!for_keda && !flags.url.empty())) {
    complain("--url: " + (url ? "it is only for --for keda" : url.error().message));
    return Exit::usage;
  }
  if (flags.consumer == "crd") {
    print(config::autoscaler_definition());
    return Exit::success;
  }
  if (paths.empty()) {
    complain("--config is required");
    return Exit::usage;
  }
  const auto settings = load_or_complain(paths);
  if (settings && flags.consumer == "prometheus-adapter") {
    print(render::adapter_rule(settings->interval, may_have_shadows(*settings)));
    return Exit::success;
  }
  const auto targets = settings ? find_targets(*settings) : std::nullopt;
  if (!targets) {
    return Exit::failure;
  }
  return print_all(*targets, render::Manifests(for_keda ? std::optional(*url) : std::nullopt));
}

}  // namespace trimtab::cli
