#include "replay/score/summary.h"

#include <algorithm>

#include "core/text.h"

namespace trimtab::replay {
namespace {

std::string figure(double value) {
  return value < 1 ? fmt::format("{:.3g}", value) : fmt::format("{:.2f}", value);
}

std::string figures_text(std::string_view title, const Figures& figures) {
  return fmt::format("\n{}\n{}  {}\n", printable(title, 1000), render::columns(figures.rows(), "  "),
                     join(figures.sentences(), "\n  "));
}

bool any_rule(const Replay& replay, const auto& test) {
  const auto passes = [&](const auto& entry) { return test(*entry.second.findings().settings); };
  return std::ranges::any_of(replay.targets, passes) || std::ranges::any_of(replay.pools, passes);
}

}  // namespace

Figures Figures::of(const Findings& findings) {
  Figures figures;
  figures.add(findings);
  for (std::size_t index = 0; index < findings.variants.size(); ++index) {
    figures.variants.emplace_back(findings.pool->variants[index].target.name, findings.variants[index].score);
  }
  return figures;
}

Figures Figures::of_all(const Replay& replay) {
  Figures figures;
  for (const auto& [target, comparison] : replay.targets) {
    figures.add(comparison.findings());
  }
  return figures;
}

void Figures::add(const Findings& findings) {
  policy.add(findings.policy.score);
  if (findings.hpa) {
    (hpa ? *hpa : hpa.emplace()).add(findings.hpa->score);
  }
  if (findings.tuned_hpa) {
    (tuned_hpa ? *tuned_hpa : tuned_hpa.emplace()).add(findings.tuned_hpa->score);
  }
  if (findings.actual) {
    (actual ? *actual : actual.emplace()).add(findings.actual->score);
  }
  breaker.not_closed += findings.breaker.not_closed;
  breaker.open += findings.breaker.open;
  std::ranges::transform(breaker.by_fault, findings.breaker.by_fault, breaker.by_fault.begin(), std::plus());
}

std::string percent(std::optional<double> share) {
  if (!share) {
    return "-";
  }
  return *share > 0 && *share < 0.00005 ? "<0.01%" : fmt::format("{:.2f}%", *share * 100);
}

std::string minutes_short(const Score& score) {
  return fmt::format("{:.1f}", to_seconds(score.short_for) / 60);
}

render::Row Figures::head() const {
  render::Row names{"", "replica-hours", "unserved demand", "changes"};
  if (!variants.empty()) {
    names.emplace_back("cost");
  }
  if (policy.slow_share()) {
    names.push_back("waited over " + format_duration(Requests::longest_good_wait));
  }
  return names;
}

render::Row Figures::row(std::string name, const Score& score) const {
  render::Row cells{std::move(name), figure(score.replica_hours), percent(score.unserved_share()),
                    std::to_string(score.changes)};
  if (!variants.empty()) {
    cells.push_back(figure(score.cost));
  }
  if (policy.slow_share()) {
    cells.push_back(percent(score.slow_share()));
  }
  return cells;
}

std::vector<render::Row> Figures::rows() const {
  std::vector<render::Row> all{head(), row("policy", policy)};
  if (hpa) {
    all.push_back(row("stock HPA", *hpa));
  }
  for (const auto& [name, score] : variants) {
    all.push_back(row("- " + name, score));
  }
  if (actual) {
    all.push_back(row("actual", *actual));
  }
  if (tuned_hpa) {
    all.push_back(row("HPA at the same cost", *tuned_hpa));
  }
  return all;
}

std::vector<std::string> Figures::sentences() const {
  std::vector<std::string> all{breaker_sentence()};
  std::vector<std::string> times;
  for (const auto& [score, name] : {std::pair(std::optional(policy), "under the policy"),
                                    {hpa, "under the stock HPA"},
                                    {actual, "as it ran"},
                                    {tuned_hpa, "under the HPA at the same cost"}}) {
    if (score) {
      times.push_back(fmt::format("{} {}", minutes_short(*score), name));
    }
  }
  if (policy.demand > 0 && !policy.slow_share()) {
    all.push_back(fmt::format("Minutes with unserved demand: {}.", join(times, ", ")));
  }
  if (const Episode& worst = policy.worst; worst.unserved > 0 && !policy.slow_share()) {
    all.push_back(fmt::format(
        "The policy's worst episode began at {}, and left up to {} of the demand unserved for {}.",
        format_exact_time(worst.start), percent(worst.deepest), format_duration(worst.length)));
  }
  return all;
}

std::string Figures::breaker_sentence() const {
  if (breaker.not_closed == Duration::zero()) {
    return "The breaker stayed closed.";
  }
  std::vector<std::string> causes;
  for (std::size_t fault = 0; fault < breaker.by_fault.size(); ++fault) {
    if (const Duration time = breaker.by_fault.at(fault); time > Duration::zero()) {
      causes.push_back(fmt::format("{} {}", enum_names<FaultKind>.at(fault), format_duration(time)));
    }
  }
  return fmt::format(
      "The breaker was not closed for {} ({}), and {}.", format_duration(breaker.not_closed),
      causes.empty() ? "from before the start" : join(causes, ", "),
      breaker.open == Duration::zero() ? "never open" : "open for " + format_duration(breaker.open));
}

std::string period_sentence(const Period& period) {
  return fmt::format("{} to {}: {} of {}.", format_exact_time(period.first), format_exact_time(period.last()),
                     count_of(static_cast<std::size_t>(period.cycles), "cycle"),
                     format_duration(period.interval));
}

namespace {

std::vector<std::string> capacity_assumptions(const Model& model) {
  if (model.has_requests) {
    return {fmt::format("Capacity: a replica costs from the decision on, and is ready {} later. It is a "
                        "simulated vLLM server, whose constants are estimates.",
                        format_duration(model.startup)),
            "Demand is the offered requests, and what is unserved is those that gave up."};
  }
  if (model.reacts) {
    return {fmt::format("Capacity: a replica costs from the decision on, is ready {} later, and then serves "
                        "up to the model's capacity.",
                        format_duration(model.startup)),
            "Demand is the offered load. The signals that the model names are its own, and not the recorded "
            "ones."};
  }
  return {
      fmt::format("Capacity: a replica costs from the decision on, is ready {} later, and then serves up to "
                  "per_replica{}.",
                  format_duration(model.startup),
                  model.utilization == 1 ? "" : " / " + format_number(model.utilization)),
      "Demand is the highest per_replica signal, spikes included; where it is missing or not valid, its last "
      "value.",
      "What is unserved does not queue."};
}

}  // namespace

std::vector<std::string> assumptions(const Replay& replay) {
  const Model& model = replay.model;
  std::vector<std::string> all = capacity_assumptions(model);
  if (!replay.targets.empty() && !model.reacts) {
    all.emplace_back("The stock HPA has no `behavior`, the same min and max, and the same data, unscreened.");
  }
  if (!replay.pools.empty() && !model.has_requests) {
    all.emplace_back(
        "A variant's replica serves that times its `capacity`, and its `cost` is taken to be for an hour.");
  }
  if (!model.reacts && any_rule(replay, [](const rules::ScalingPolicy& policy) {
        return std::ranges::any_of(policy.signals, &rules::Signal::is_level);
      })) {
    all.emplace_back(
        "A setpoint signal cannot react to simulated replicas, so it can run the count to a bound. It is no "
        "part of the demand.");
  }
  if (any_rule(replay, [](const rules::ScalingPolicy& policy) {
        return policy.breaker.action == breaker::Action::webhook;
      })) {
    all.emplace_back("No webhook is called: an open breaker holds the count.");
  }
  all.insert(all.end(), replay.notes.begin(), replay.notes.end());
  return all;
}

std::string summary(const Replay& replay) {
  std::string text = period_sentence(replay.period) + '\n';
  for (const auto& [target, comparison] : replay.targets) {
    text += figures_text(target.path(), Figures::of(comparison.findings()));
  }
  if (replay.targets.size() > 1) {
    text += figures_text(fmt::format("All {} targets", replay.targets.size()), Figures::of_all(replay));
  }
  for (const auto& [pool, comparison] : replay.pools) {
    text += figures_text("The pool " + pool.path(), Figures::of(comparison.findings()));
  }
  return text + '\n' + join(assumptions(replay), "\n") + '\n';
}

}  // namespace trimtab::replay
