#include "rules/target/budget_stage.h"

#include <algorithm>

#include "rules/target/stages.h"

namespace trimtab::rules {

bool is_doubted(const Decision& demand) {
  return demand.breaker != breaker::State::closed || demand.was_skipped() ||
         std::ranges::any_of(demand.steps, [](const Step& step) {
           return step.reason == Reason::recovery_hold || step.reason == Reason::no_signal;
         });
}

Replicas kept_from_budget(const Readings& readings, const History& history, bool is_doubted) {
  const Replicas has = std::min(history.last_desired(), readings.budget->held(history.current()));
  return std::max(readings.bounds.min, is_doubted ? has : 0);
}

Claim fit_into_budget(Decision& decision, const WorkloadState& workload) {
  const Replicas current = workload.history->current();
  if (decision.paused || Stages(decision, workload).is_parked()) {
    return {current, current, current, current};
  }
  const VariantShare* variant = decision.as_variant();
  const bool doubted = is_doubted(variant != nullptr ? *variant->pool : decision);
  Replicas wanted = decision.steps.back().replicas;
  Replicas ceiling =
      decision.budget->ceiling(current, kept_from_budget(decision, *workload.history, doubted));
  if (variant != nullptr) {
    ceiling = std::min(ceiling, variant->share.ceiling.value_or(ceiling));
  }
  const Replicas granted = std::min(wanted, ceiling);
  wanted = variant != nullptr && wanted <= variant->share.count ? variant->share.wanted : wanted;
  decision.steps.push_back(
      {granted, Stage::budget, granted < wanted ? std::optional(Reason::budget) : std::nullopt});
  const Claim claim{std::max(decision.bounds.min, variant != nullptr ? variant->share.least : 0),
                    wanted,
                    granted,
                    std::max(current, granted),
                    doubted,
                    variant != nullptr ? variant->share.content_with : std::nullopt};
  decision.bounds.min = std::min(decision.bounds.min, granted);
  return claim;
}

}  // namespace trimtab::rules
