#include "daemon/live_cycle.h"

#include <algorithm>

#include "core/clock.h"
#include "query/poller.h"
#include "render/words.h"
#include "rules/engine.h"

namespace trimtab::daemon {

LiveCycle run_live_cycle(const config::Settings& settings) {
  const Moment now = read_clocks();
  LiveCycle result;
  rules::Engine engine;
  engine.configure(settings.rules);

  const auto decide = [&](std::size_t rule_index, const rules::Answers& answers) {
    const rules::Rule& rule = *settings.rules[rule_index];
    if (const rules::Answer& current = answers(rule.current); rule.is_fleet() && current.groups().empty()) {
      const auto fault =
          current.failure().value_or(breaker::Fault{breaker::FaultKind::empty, "the result has no series"});
      result.empty_fleets.push_back(
          fmt::format("{}: the fleet has no targets (current: {})", rule.origin, render::describe(fault)));
    }
    std::ranges::transform(engine.decide(rule_index, answers, now).clashes,
                           std::back_inserter(result.clashes), render::clash_line);
  };

  net::EventLoop loop;
  query::Poller poller(loop,
                       {.on_query = [](auto...) {}, .on_rule = decide, .on_cycle_end = [&] { loop.stop(); }});
  poller.configure(settings.prometheus, settings.rules);
  poller.start_cycle(now.wall, settings.interval);
  loop.run();
  result.snapshot = engine.snapshot();
  return result;
}

}  // namespace trimtab::daemon
