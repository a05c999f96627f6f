#include "cli/live_cycle.h"

#include <algorithm>

#include "cli/workload_listing.h"
#include "core/clock.h"
#include "daemon/evaluator.h"
#include "render/words.h"
#include "rules/engine.h"

namespace trimtab::cli {

namespace {

void note_if_empty(const rules::Inputs& inputs, LiveCycle& result) {
  const rules::Rule& rule = *inputs.rule();
  if (rule.is_fleet() && (inputs.census_failure() || inputs.census_size() == 0)) {
    const auto fault = inputs.census_failure().value_or(
        Fault{FaultKind::empty, rule.watch ? "no workload matches" : "the result has no series"});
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

std::optional<Fault> try_alone(const query::Prometheus& source, const std::string& url) {
  query::Sources alone{{"", source}};
  alone.at("").urls = {url};
  net::EventLoop loop;
  query::Client client(loop);
  client.configure(alone);
  std::optional<Fault> fault;
  const auto call = client.instant("", "vector(1)", read_clocks(), [&](const query::Reply& reply) {
    fault = reply ? std::nullopt : std::optional(reply.error());
    loop.stop();
  });
  loop.run();
  return fault;
}

}  // namespace

std::vector<std::string> failing_urls(const query::Sources& sources) {
  std::vector<std::string> lines;
  for (const auto& [name, source] : sources) {
    for (std::size_t index = 0; source.urls.size() > 1 && index < source.urls.size(); ++index) {
      if (const auto fault = try_alone(source, source.urls[index])) {
        lines.push_back(
            fmt::format("{}: URL {}: {}", query::key_of_source(name), index + 1, render::describe(*fault)));
      }
    }
  }
  return lines;
}

LiveCycle run_live_cycle(config::Settings settings) {
  rules::Rules& rules = settings.policy.rules;
  for (auto& rule : rules) {
    rule = without_jump_checks(*rule);
  }
  LiveCycle result;
  rules::Engine engine;
  const auto on_job = [&](std::size_t job, const rules::Answers& answers, const rules::Report& report) {
    if (job < rules.size()) {
      note_if_empty({rules[job], answers, read_clocks(), engine.watched(job)}, result);
    }
    std::ranges::transform(report.clashes, std::back_inserter(result.clashes), render::clash_line);
  };

  net::EventLoop loop;
  daemon::Evaluator evaluator(loop, engine, daemon::Evaluator::Start::cold,
                              {.on_query = [](auto...) {}, .on_job = on_job, .on_end = [&] { loop.stop(); }});
  evaluator.configure(settings);
  std::vector<rules::WorkloadCache> workloads = list_workloads(settings.kubernetes, rules);
  for (std::size_t job = 0; job < rules.size(); ++job) {
    engine.see(job, std::move(workloads[job]), steady_now());
  }
  evaluator.start_cycle(read_clocks(), settings.interval);
  loop.run();
  result.snapshot = engine.snapshot();
  return result;
}

}  // namespace trimtab::cli
