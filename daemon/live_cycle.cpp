#include "daemon/live_cycle.h"

#include <algorithm>

#include "core/clock.h"
#include "daemon/evaluator.h"
#include "render/words.h"
#include "rules/engine.h"

namespace trimtab::daemon {

namespace {

void note_if_empty(const rules::Rule& rule, const rules::Answer& current, LiveCycle& result) {
  if (rule.is_fleet() && current.groups().empty()) {
    const auto fault =
        current.failure().value_or(breaker::Fault{breaker::FaultKind::empty, "the result has no series"});
    result.empty_fleets.push_back(
        fmt::format("{}: the fleet has no targets (current: {})", rule.origin, render::describe(fault)));
  }
}

/// A jump is told by the readings before and after it, and a single cycle has neither.
std::shared_ptr<const rules::Rule> without_jump_checks(rules::Rule rule) {
  for (rules::Signal& signal : rule.signals) {
    signal.jump.factor.reset();
  }
  return std::make_shared<const rules::Rule>(std::move(rule));
}

}  // namespace

LiveCycle run_live_cycle(config::Settings settings) {
  rules::Rules& rules = settings.policy.rules;
  for (auto& rule : rules) {
    rule = without_jump_checks(*rule);
  }
  LiveCycle result;
  const auto on_job = [&](std::size_t job, const rules::Answers& answers, const rules::Report& report) {
    if (job < rules.size()) {
      note_if_empty(*rules[job], answers(rules[job]->current), result);
    }
    std::ranges::transform(report.clashes, std::back_inserter(result.clashes), render::clash_line);
  };

  net::EventLoop loop;
  rules::Engine engine;
  Evaluator evaluator(loop, engine, Evaluator::Start::cold,
                      {.on_query = [](auto...) {}, .on_job = on_job, .on_end = [&] { loop.stop(); }});
  evaluator.configure(settings);
  evaluator.start_cycle(read_clocks(), settings.interval);
  loop.run();
  result.snapshot = engine.snapshot();
  return result;
}

}  // namespace trimtab::daemon
