#include "rules/policy/rule.h"

#include <algorithm>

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

Labels Rule::compat_labels_of(const TargetId& target, bool as_scraped) const {
  const bool has_accelerator = member_of && !member_of->accelerator.empty();
  Labels all{{std::string(variant_label), target.name},
             {"namespace", target.name_space},
             {"accelerator_type", has_accelerator ? member_of->accelerator : "unresolved"}};
  if (as_scraped) {
    all.emplace("exported_namespace", target.name_space);
  }
  all.insert(labels.begin(), labels.end());
  return all;
}

Replicas Rule::one_replica() const {
  return pool && !pool->variants.empty() ? std::ranges::min_element(pool->variants, {}, &Variant::size)->size
                                         : 1;
}

QuerySet Rule::needs(Tense tense) const {
  QuerySet all;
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
