#include "replay/model/reaction.h"

#include <algorithm>
#include <ranges>
#include <variant>

#include "core/text.h"
#include "rules/policy/rule_queries.h"

namespace trimtab::replay {
namespace {

/// Each pod is simulated, with its samples.
constexpr Replicas most_simulated_replicas = 5'000;

Result<void> add_offered_load(rules::TargetPolicy& policy, const Reaction& reaction) {
  if (policy.signals.empty()) {
    return fail("a model needs a target with a signal");
  }
  if (policy.bounds.widest().max > most_simulated_replicas) {
    return fail("a model has at most {} replicas; lower `max`", most_simulated_replicas);
  }
  for (const auto& [name, measure] : reaction.signals) {
    const auto signal = std::ranges::find(policy.signals, name, &rules::Signal::name);
    if (signal == policy.signals.end()) {
      return fail("the model names the signal {}, which a target lacks", quote(name));
    }
    if (std::holds_alternative<rules::Backlog>(signal->kind) && measure != Measure::backlog) {
      return fail("the signal {} has `completed`, so the model has to give it the measure `backlog`",
                  quote(name));
    }
  }
  if (std::ranges::count(policy.signals, offered_load, &rules::Signal::name) +
          std::ranges::count(policy.guards, offered_load, &rules::Guard::name) >
      0) {
    return fail("under a model, no signal or guard can be named {}", quote(offered_load));
  }
  const std::optional<rules::Join>& each = policy.signals.front().query.grouping.each;
  policy.guards.push_back(
      {std::string(offered_load),
       {.promql = reaction.offered, .grouping = {each && !each->by_pod ? each : std::nullopt}}});
  return {};
}

}  // namespace

bool Reaction::is_queue() const {
  return std::ranges::count(std::views::values(signals), Measure::backlog) > 0;
}

Result<rules::Rules> with_offered_load(const rules::Rules& all, const Reaction& reaction) {
  rules::Rules changed;
  for (const rules::Rule& rule : all) {
    rules::RuleKind kind = *rule.kind;
    Result<void> added = fail("this model is for a target; a pool needs a model with `vllm`");
    if (auto* named = std::get_if<rules::NamedTarget>(&kind)) {
      added = add_offered_load(named->policy, reaction);
    } else if (auto* fleet = std::get_if<rules::Fleet>(&kind)) {
      added = add_offered_load(fleet->policy, reaction);
    }
    if (!added) {
      return forward_error(added);
    }
    changed.emplace_back(rules::make_rule(std::move(kind), rule.origin, rule.position)).id = rule.id;
  }
  return changed;
}

std::set<std::string> simulated_columns(const rules::Rules& all, const Reaction& reaction) {
  std::set<std::string> names;
  if (reaction.rollout) {
    names.emplace(rules::fact::rollout);
  }
  for (const rules::Rule& rule : all) {
    for (const rules::Signal& signal : rule.policy()->signals) {
      if (reaction.signals.contains(signal.name)) {
        const rules::Companion* companion = signal.companion();
        names.insert({lower_case(signal.name), lower_case(signal.name) + ".age",
                      lower_case(companion != nullptr ? companion->name : signal.name)});
      }
    }
  }
  return names;
}

}  // namespace trimtab::replay
