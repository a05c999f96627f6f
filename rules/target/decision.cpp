#include "rules/target/decision.h"

#include <algorithm>

namespace trimtab::rules {

Replicas Decision::cut() const {
  if (steps.empty() || steps.back().stage != Stage::budget) {
    return 0;
  }
  const Replicas wanted =
      std::max(steps[steps.size() - 2].replicas, as_variant() != nullptr ? as_variant()->share.wanted : 0);
  return wanted - steps.back().replicas;
}

const Query* Decision::query_of(std::string_view reading, QueryUse use) const {
  const Query* found = nullptr;
  const auto match = [&](const Query& query, QueryPurpose purpose) {
    found = purpose.name == reading && purpose.use == use ? &query : found;
  };
  if (is_pool()) {
    for_each_query(*policy, match);
  } else {
    for_each_query(*target_policy(), match);
  }
  return found;
}

Action Decision::action() const {
  if (!counts || counts->desired == counts->current) {
    return Action::no_change;
  }
  return counts->desired > counts->current ? Action::up : Action::down;
}

Reason Decision::reason() const {
  const Step* step = deciding_step();
  return step != nullptr && step->reason ? *step->reason : Reason::current_unknown;
}

const Step* Decision::deciding_step() const {
  const Step* last = nullptr;
  for (const Step& step : steps) {
    last = step.reason ? &step : last;
  }
  return last;
}

bool Decision::deferred() const {
  return std::ranges::any_of(steps, [](const Step& step) { return step.reason == Reason::rollout; });
}

}  // namespace trimtab::rules
