#include "replay/explain/assumptions.h"

#include <algorithm>

#include <fmt/format.h>

namespace trimtab::replay {
namespace {

bool calls_webhook(const rules::Rule& rule) {
  return rule.policy()->breaker.action == breaker::Action::webhook;
}

bool has_forecast(const rules::Rule& rule) {
  return rule.policy()->forecast.has_value();
}

bool learns_capacity(const rules::Rule& rule) {
  return std::ranges::any_of(rule.policy()->signals,
                             [](const rules::Signal& signal) { return signal.saturation.has_value(); });
}

/// Without the fleets that turned out not to have the target.
rules::Rules rules_behind(const rules::Decision& decision, const Narrowed& narrowed) {
  rules::Rules rules = narrowed.rules;
  std::erase_if(rules, [&](const rules::Rule& rule) {
    return rule.policy() != decision.policy.get() && std::ranges::count(narrowed.fleets_of_one, rule.id) > 0;
  });
  return rules;
}

}  // namespace

std::vector<std::string> assumptions_of(const render::Reconstruction& reconstruction,
                                        const Narrowed& narrowed, WallTime began) {
  std::vector<std::string> sentences{
      "The configuration was as it is now.",
      "Each query gave what it gives for that time now: none failed, and no sample came late.",
      fmt::format(
          "The daemon ran every cycle from {} on, and knew only what a warm start reads of the time before.",
          format_exact_time(began))};
  if (reconstruction.published.empty()) {
    sentences.emplace_back(
        "A daemon was running, with no pin, pause or freeze. Prometheus has none of Trimtab's own gauges for "
        "the target at that time.");
  } else if (std::ranges::count(reconstruction.published, reconstruction.decision.time.wall,
                                &render::Publication::cycle) == 0) {
    sentences.emplace_back("A daemon was still running. Prometheus has its gauges only of an earlier cycle.");
  }
  const rules::Rules rules = rules_behind(reconstruction.decision, narrowed);
  const auto add_if = [&](bool (*applies)(const rules::Rule&), const char* sentence) {
    if (std::ranges::any_of(rules, applies)) {
      sentences.emplace_back(sentence);
    }
  };
  add_if(rules::watches,
         "Watched workloads had their present labels, state and annotations, other than pins and pauses.");
  add_if(rules::watches,
         "Each had its last recorded count, and unless a query says otherwise, all replicas ready and no "
         "rollout.");
  add_if(rules::writes, "No write failed or was withheld.");
  add_if(calls_webhook, "The breaker's webhook gave no count.");
  add_if(has_forecast, "The forecast had learned what the week before teaches it now.");
  add_if(learns_capacity,
         "What a replica carries had been learned from these cycles and the warm start alone.");
  if (std::ranges::any_of(rules, [&](const rules::Rule& rule) {
        return rule.as<rules::Fleet>() != nullptr && std::ranges::count(narrowed.fleets_of_one, rule.id) == 0;
      })) {
    sentences.emplace_back("No other member of a fleet was pinned or paused.");
  }
  return sentences;
}

}  // namespace trimtab::replay
