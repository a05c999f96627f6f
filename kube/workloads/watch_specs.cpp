#include "kube/workloads/watch_specs.h"

#include "kube/kinds.h"
#include "rules/policy/rule_queries.h"
#include "rules/target/annotations.h"

namespace trimtab::kube {
namespace {

using rules::WorkloadSelector;
using Use = WatchSpec::Use;

void add_joined_labels(const rules::Query& query, WatchSpec& spec) {
  if (const auto& each = query.grouping.each) {
    for (const auto& [series_label, label] : each->labels) {
      spec.labels.insert(label);
    }
  }
}

void add_keys(const rules::TargetPolicy& policy, WatchSpec& spec) {
  const WorkloadSelector& watch = *policy.watch();
  for (const Selector::Term& term : watch.selector.terms()) {
    spec.labels.insert(term.key);
  }
  if (watch.state_from == WorkloadSelector::StateFrom::label) {
    spec.labels.insert(watch.state_key);
  } else if (watch.state_from == WorkloadSelector::StateFrom::annotation &&
             !watch.state_key.starts_with(rules::annotation_prefix)) {
    spec.annotations.insert(watch.state_key);
  }
  rules::for_each_query(policy, [&](const rules::Query& query, rules::QueryPurpose /*purpose*/) {
    add_joined_labels(query, spec);
    if (query.timestamp) {
      add_joined_labels(*query.timestamp, spec);
    }
  });
}

/// Widens an interest, or begins it, so that it takes in the watch's namespaces.
WatchSpec& cover(std::optional<WatchSpec>& spec, const rules::Kind& kind, Use use,
                 const WorkloadSelector& watch) {
  const std::string name_space = watch.namespaces.size() == 1 ? watch.namespaces.front() : "";
  if (!spec) {
    spec = {kind, use, name_space};
  } else if (spec->name_space != name_space) {
    spec->name_space.clear();
  }
  return *spec;
}

class Gathering {
 public:
  void add(const rules::TargetPolicy& policy) {
    const WorkloadSelector& watch = *policy.watch();
    const bool is_first = !workloads_.contains(watch.kind);
    WatchSpec& own = cover(workloads_[watch.kind], watch.kind, Use::workloads, watch);
    add_keys(policy, own);
    // A role has its group's labels too, which the API server would not select it by.
    if (shape_of(watch.kind) == Shape::role_adapter) {
      add_keys(policy, cover(groups_, {watch.kind.group, "RoleBasedGroup"}, Use::groups, watch));
    } else {
      own.selector = is_first || own.selector == watch.selector_text ? watch.selector_text : "";
    }
    if (watch.state_from == WorkloadSelector::StateFrom::temporal) {
      cover(versions_, {"temporal.io", "WorkerDeployment"}, Use::versions, watch);
    }
    if (policy.write) {
      cover(hpas_, {"autoscaling", "HorizontalPodAutoscaler"}, Use::hpas, watch);
      written_.insert(watch.kind);
    }
  }

  std::map<rules::Kind, WatchSpecs> by_kind() const {
    std::map<rules::Kind, WatchSpecs> all;
    for (const auto& [kind, own] : workloads_) {
      const Shape shape = shape_of(kind);
      all[kind] = {*own, shape == Shape::role_adapter ? groups_ : std::nullopt,
                   shape == Shape::deployment ? versions_ : std::nullopt,
                   written_.contains(kind) ? hpas_ : std::nullopt};
    }
    return all;
  }

 private:
  std::map<rules::Kind, std::optional<WatchSpec>> workloads_;
  std::optional<WatchSpec> groups_;
  std::optional<WatchSpec> versions_;
  std::optional<WatchSpec> hpas_;
  std::set<rules::Kind> written_;
};

}  // namespace

std::map<rules::Kind, WatchSpecs> watch_specs_of(std::span<const rules::TargetPolicy* const> policies) {
  Gathering gathering;
  for (const rules::TargetPolicy* policy : policies) {
    gathering.add(*policy);
  }
  return gathering.by_kind();
}

}  // namespace trimtab::kube
