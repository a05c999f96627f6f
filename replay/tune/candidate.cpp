#include "replay/tune/candidate.h"

namespace trimtab::replay {
namespace {

void adopt(rules::ScalingPolicy& policy, double factor, const Candidate& candidate, Duration startup) {
  for (rules::Signal& signal : policy.signals) {
    signal.goal *= is_tunable(signal) ? factor : 1;
  }
  policy.scale_down.window = candidate.window;
  policy.scale_down.tolerance = candidate.tolerance;
  if (candidate.risk) {
    rules::ForecastPolicy forecast = policy.forecast ? *policy.forecast : rules::ForecastPolicy();
    forecast.startup = forecast.startup.value_or(startup);
    forecast.risk = *candidate.risk;
    forecast.apply = true;
    policy.forecast = std::optional(std::move(forecast));
  } else {
    policy.forecast.reset();
  }
}

}  // namespace

Candidate Candidate::of(const rules::ScalingPolicy& policy, double utilization) {
  return {utilization, policy.scale_down.window, policy.scale_down.tolerance,
          policy.forecast && policy.forecast->apply ? std::optional(policy.forecast->risk) : std::nullopt};
}

rules::Rule with_candidate(const rules::Rule& rule, const Candidate& today, const Candidate& candidate,
                           Duration startup) {
  rules::RuleKind kind = *rule.kind;
  const auto change = [&](auto& own) {
    if constexpr (requires { own.policy; }) {
      adopt(own.policy, candidate.utilization / today.utilization, candidate, startup);
    }
  };
  std::visit(change, kind);
  if (auto* pool = std::get_if<rules::Pool>(&kind)) {
    for (rules::Variant& variant : pool->variants) {
      variant.policy.scale_down.window = candidate.window;
    }
  }
  return {rule.id, rule.origin, rule.position, std::make_shared<const rules::RuleKind>(std::move(kind))};
}

}  // namespace trimtab::replay
