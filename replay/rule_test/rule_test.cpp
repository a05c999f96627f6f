#include "replay/rule_test/rule_test.h"

#include <algorithm>

#include "core/text.h"
#include "render/explanation.h"
#include "replay/model/simulation.h"
#include "replay/trace/table_trace.h"
#include "rules/target/recommendation.h"

namespace trimtab::replay {
namespace {

std::string text_of(const auto& value) {
  return std::string(name(value));
}

std::string text_of(Replicas count) {
  return std::to_string(count);
}

std::string text_of(FaultSet faults) {
  return '[' + join(names(faults), ", ") + ']';
}

std::vector<std::string> mismatches(const Expectation& expected, const Outcome& outcome) {
  const rules::Decision& decision = outcome.decision;
  std::vector<std::string> found;
  const auto compare = [&]<typename Value>(std::string_view key, const std::optional<Value>& wanted,
                                           const std::optional<Value>& actual) {
    if (wanted && wanted != actual) {
      found.push_back(
          fmt::format("expected {} = {}, got {}", key, text_of(*wanted), actual ? text_of(*actual) : "none"));
    }
  };
  const auto count = [&](Replicas rules::Counts::* member) {
    return decision.counts
               ? std::optional(rules::round_up(decision.policy->in_units((*decision.counts).*member)))
               : std::nullopt;
  };
  compare("current", expected.current, count(&rules::Counts::current));
  compare("desired", expected.desired, count(&rules::Counts::desired));
  compare("recommended", expected.recommended, count(&rules::Counts::recommended));
  compare("breaker", expected.breaker, std::optional(decision.breaker));
  compare("reason", expected.reason, std::optional(decision.reason()));
  compare("faults", expected.faults, std::optional(decision.faults()));
  for (const Outcome& variant : outcome.variants) {
    const auto& [name, counts] = std::tie(variant.decision.target.name, variant.decision.counts);
    if (const auto wanted = expected.variants.find(name); wanted != expected.variants.end()) {
      compare("variants." + name, std::optional(wanted->second),
              counts ? std::optional(counts->desired) : std::nullopt);
    }
  }
  return found;
}

}  // namespace

std::vector<std::string> run_test(const RuleTest& test) {
  TableTrace trace(test.table, test.rules, Origin::given);
  std::vector<Expectation> open = test.expectations;
  std::vector<std::string> failures;
  const Duration interval = test.rules.front().policy()->interval;
  Duration now{};
  const auto check = [&](const Outcome& outcome) {
    if (outcome.decision.target != test.subject || outcome.decision.is_pool() != test.is_pool) {
      return;
    }
    std::erase_if(open, [&](const Expectation& expected) {
      const auto found =
          expected.from < now + interval ? mismatches(expected, outcome) : std::vector<std::string>();
      if (!found.empty()) {
        const config::Problem problem{expected.place,
                                      fmt::format("at {}: {}", format_duration(now), join(found, "; "))};
        failures.push_back(printable(problem.text(), 4096) + '\n' + render::explanation(outcome.decision));
      }
      return !found.empty() || expected.until < now + interval;
    });
  };
  const auto next_cycle = [&](WallTime /*time*/, std::span<const TargetId> /*retired*/) {
    now += interval;
    return !open.empty();
  };
  const auto played = simulate(trace, {.rules = trace.rules(),
                                       .period = {test.time, interval, Period::most_cycles + 1},
                                       .models = make_models(test.settings, test.model),
                                       .on_outcome = check,
                                       .on_cycle = next_cycle});
  return played ? failures : std::vector{played.error().message + '\n'};
}

}  // namespace trimtab::replay
