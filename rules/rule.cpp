#include "rules/rule.h"

#include "core/names.h"

namespace trimtab::rules {

std::optional<double> Signal::per_replica(double goal_in_force) const {
  if (kind == Kind::total) {
    return goal_in_force;
  }
  return pods_per_replica ? std::optional(goal_in_force * *pods_per_replica) : std::nullopt;
}

Labels Rule::labels_of(const TargetId& target) const {
  Labels all = labels;
  all.emplace(target_label, target.name);
  all.emplace(namespace_label, target.name_space);
  return all;
}

Needs Rule::needs(Tense tense) const {
  Needs all;
  if (watch && tense == Tense::past) {
    watch->recorded.list_in(all.required);
  }
  current.list_in(all.required);
  for (const auto* fact : {&ready, &rollout, &activity, &state}) {
    if (*fact) {
      (*fact)->list_in(all.required);
    }
  }
  for (const Signal& signal : signals) {
    signal.query.list_in(all.required);
    if (const auto* fallback = std::get_if<Query>(&signal.fallback)) {
      fallback->list_in(all.standby);
    }
  }
  for (const Guard& guard : guards) {
    guard.query.list_in(all.required);
  }
  return all;
}

}  // namespace trimtab::rules
