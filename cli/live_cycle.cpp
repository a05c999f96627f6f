#include "cli/live_cycle.h"

#include <algorithm>

#include "cli/workload_listing.h"
#include "core/overloaded.h"
#include "daemon/evaluator.h"
#include "render/words.h"
#include "rules/engine.h"

namespace trimtab::cli {

namespace {

/// A jump is told by the readings before and after it, and a single cycle has neither.
void drop_jump_checks(rules::Rule& rule) {
  rules::RuleKind kind = *rule.kind;
  std::visit(Overloaded{[](rules::Record& /*record*/) {},
                        [](auto& other) {
                          for (rules::Signal& signal : other.policy.signals) {
                            signal.jump.factor.reset();
                          }
                        }},
             kind);
  rule.kind = std::make_shared<const rules::RuleKind>(std::move(kind));
}

void take_findings(const rules::Engine& engine, LiveCycle& result) {
  result.snapshot = engine.snapshot();
  for (const auto& decision : result.snapshot->decisions) {
    result.owners.emplace(decision->target, *engine.rule_of(decision->target));
  }
  for (const rules::Rule& rule : engine.rules()) {
    if (const auto fault = rule.as<rules::Fleet>() != nullptr ? engine.why_empty(rule.id) : std::nullopt) {
      result.empty_fleets.push_back(
          fmt::format("{}: the fleet has no targets (current: {})", rule.origin, render::describe(*fault)));
    }
  }
}

std::optional<Fault> try_alone(const query::Prometheus& source, const std::string& url) {
  query::Sources alone{{"", source}};
  alone.at("").urls = {url};
  net::EventLoop loop;
  query::Client client(loop);
  client.configure(alone);
  std::optional<Fault> fault;
  const auto call = client.instant({"", "vector(1)"}, loop.now(), [&](const query::Reply& reply) {
    if (const Fault* found = query::fault_of(reply)) {
      fault = *found;
    }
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
  std::ranges::for_each(settings.rules, drop_jump_checks);
  LiveCycle result;
  const auto on_report = [&](const rules::Report& report) {
    std::ranges::transform(report.clashes, std::back_inserter(result.clashes), render::clash_line);
  };

  rules::Engine engine;
  net::EventLoop loop;
  query::Client client(loop);
  client.configure(settings.sources);
  daemon::Evaluator evaluator(
      loop, engine, client, daemon::Evaluator::Start::cold,
      {.on_query = [](auto...) {}, .on_report = on_report, .on_end = [&] { loop.stop(); }});
  evaluator.edit(engine.reload(settings.rules).edits);
  for (auto& [part, workloads] : list_workloads(settings.kubernetes, settings.rules)) {
    engine.replace_workloads(part, std::move(workloads), loop.steady_now());
  }
  evaluator.start_cycle(loop.now(), settings.interval);
  loop.run();
  take_findings(engine, result);
  return result;
}

}  // namespace trimtab::cli
