#include <utility>

#include "rules/engine.h"

namespace trimtab::rules {

std::optional<LoadHistory> Engine::begin_load_history(const RuleId& id, Moment now) const {
  const ActiveRule& active = rules_.at(id);
  if (active.edited || !active.rule.policy()->forecast) {
    return std::nullopt;
  }
  LoadHistory history(active.rule, now.wall);
  const auto offer = [&](const TargetState& state) {
    if (state.wants_load_history() && state.readings->policy.get() == active.rule.policy()) {
      history.add_target(*state.readings, state.forecast->startup(*active.rule.policy()->forecast).length);
    }
  };
  if (active.rule.as<Pool>() != nullptr) {
    offer(active.pool().state.demand);
  }
  for (const TargetHandle member : active.members) {
    if (targets_.exists(member)) {
      offer(targets_[member].state);
    }
  }
  return history.target_count() > 0 ? std::optional(std::move(history)) : std::nullopt;
}

void Engine::finish_load_history(LoadHistory history) {
  const ActiveRule& active = rules_.at(history.rule().id);
  const std::string failure = history.failure();
  std::move(history).hand_over([&](const TargetId& target, LearnedPast past) {
    TargetState* state = nullptr;
    if (active.rule.as<Pool>() != nullptr) {
      state = &active.pool().state.demand;
    } else if (const auto handle = targets_.find(target)) {
      state = &targets_[*handle].state;
    }
    if (state != nullptr && state->forecast) {
      state->forecast->take_history(std::move(past), *state->readings, failure);
    }
  });
}

}  // namespace trimtab::rules
