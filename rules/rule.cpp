#include "rules/rule.h"

namespace trimtab::rules {

std::optional<double> Signal::per_replica() const {
  if (kind == Kind::total) {
    return goal;
  }
  return pods_per_replica ? std::optional(goal * *pods_per_replica) : std::nullopt;
}

Needs Rule::needs() const {
  Needs all;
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
