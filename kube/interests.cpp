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

}  // namespace

std::map<rules::Kind, Interests> interests_of(const rules::Rules& rules) {
  std::map<rules::Kind, std::optional<Interest>> workloads;
  std::optional<Interest> groups;
  std::optional<Interest> versions;
  std::optional<Interest> hpas;
  std::set<rules::Kind> written;
  for (const auto& rule : rules) {
    if (!rule->watch) {
      continue;
    }
    const Watch& watch = *rule->watch;
    const bool is_first = !workloads.contains(watch.kind);
    Interest& own = cover(workloads[watch.kind], watch.kind, Use::workloads, watch);
    add_keys(*rule, own);
    // A role has its group's labels too, which the API server would not select it by.
    if (rules::shape_of(watch.kind) == rules::Shape::role_adapter) {
      add_keys(*rule, cover(groups, {watch.kind.group, "RoleBasedGroup"}, Use::groups, watch));
    } else {
      own.selector = is_first || own.selector == watch.selector_text ? watch.selector_text : "";
    }
    if (watch.state_from == Watch::StateFrom::temporal) {
      cover(versions, {"temporal.io", "WorkerDeployment"}, Use::versions, watch);
    }
    if (rule->write) {
      cover(hpas, {"autoscaling", "HorizontalPodAutoscaler"}, Use::hpas, watch);
      written.insert(watch.kind);
    }
  }
  std::map<rules::Kind, Interests> all;
  for (const auto& [kind, own] : workloads) {
    const rules::Shape shape = rules::shape_of(kind);
    all[kind] = {*own, shape == rules::Shape::role_adapter ? groups : std::nullopt,
                 shape == rules::Shape::deployment ? versions : std::nullopt,
                 written.contains(kind) ? hpas : std::nullopt};
  }
  return all;
}

}  // namespace trimtab::kube
