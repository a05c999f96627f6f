#include "kube/interests.h"

#include "rules/kinds.h"

namespace trimtab::kube {
namespace {

using rules::Watch;
using Use = Interest::Use;

void add_keys(const rules::Rule& rule, Interest& interest) {
  const Watch& watch = *rule.watch;
  for (const Selector::Term& term : watch.selector.terms()) {
    interest.labels.insert(term.key);
  }
  if (watch.state_from == Watch::StateFrom::label) {
    interest.labels.insert(watch.state_key);
  } else if (watch.state_from == Watch::StateFrom::annotation) {
    interest.annotations.insert(watch.state_key);
  }
  const rules::Needs needs = rule.needs();
  for (const auto* queries : {&needs.required, &needs.standby}) {
    for (const rules::Query* query : *queries) {
      const rules::Join each = query->view.each.value_or(rules::Join{});
      for (const auto& [series_label, label] : each.labels) {
        interest.labels.insert(label);
      }
    }
  }
}

/// Widens an interest, or begins it, so that it takes in the watch's namespaces.
Interest& cover(std::optional<Interest>& interest, const rules::Kind& kind, Use use, const Watch& watch) {
  const std::string name_space = watch.namespaces.size() == 1 ? watch.namespaces.front() : "";
  if (!interest) {
    interest = {kind, use, name_space};
  } else if (interest->name_space != name_space) {
    interest->name_space.clear();
  }
  return *interest;
}

class Gathering {
 public:
  void add(const rules::Rule& rule) {
    const Watch& watch = *rule.watch;
    const bool is_first = !workloads_.contains(watch.kind);
    Interest& own = cover(workloads_[watch.kind], watch.kind, Use::workloads, watch);
    add_keys(rule, own);
    // A role has its group's labels too, which the API server would not select it by.
    if (rules::shape_of(watch.kind) == rules::Shape::role_adapter) {
      add_keys(rule, cover(groups_, {watch.kind.group, "RoleBasedGroup"}, Use::groups, watch));
    } else {
      own.selector = is_first || own.selector == watch.selector_text ? watch.selector_text : "";
    }
    if (watch.state_from == Watch::StateFrom::temporal) {
      cover(versions_, {"temporal.io", "WorkerDeployment"}, Use::versions, watch);
    }
    if (rule.write) {
      cover(hpas_, {"autoscaling", "HorizontalPodAutoscaler"}, Use::hpas, watch);
      written_.insert(watch.kind);
    }
  }

  std::map<rules::Kind, Interests> by_kind() const {
    std::map<rules::Kind, Interests> all;
    for (const auto& [kind, own] : workloads_) {
      const rules::Shape shape = rules::shape_of(kind);
      all[kind] = {*own, shape == rules::Shape::role_adapter ? groups_ : std::nullopt,
                   shape == rules::Shape::deployment ? versions_ : std::nullopt,
                   written_.contains(kind) ? hpas_ : std::nullopt};
    }
    return all;
  }

 private:
  std::map<rules::Kind, std::optional<Interest>> workloads_;
  std::optional<Interest> groups_;
  std::optional<Interest> versions_;
  std::optional<Interest> hpas_;
  std::set<rules::Kind> written_;
};

}  // namespace

std::map<rules::Kind, Interests> interests_of(const rules::Rules& rules) {
  Gathering gathering;
  for (const auto& rule : rules) {
    if (rule->watch) {
      gathering.add(*rule);
    }
  }
  return gathering.by_kind();
}

}  // namespace trimtab::kube
