#include "replay/tune/advice.h"

#include <fmt/format.h>

#include "core/text.h"

namespace trimtab::replay {
namespace {

std::string commented(std::string_view lines) {
  std::string text;
  for (std::size_t end = 0; !lines.empty(); lines.remove_prefix(end + 1)) {
    end = lines.find('\n');
    text += end == 0 ? "#\n" : fmt::format("# {}\n", lines.substr(0, end));
  }
  return text;
}

std::string span_of(const Period& period) {
  return fmt::format("{} to {}", format_rfc3339(period.first), format_rfc3339(period.last()));
}

std::string forecast_settings(const Tuning& tuning, Dialect dialect) {
  const auto& forecast = tuning.rule.policy()->forecast;
  if (!tuning.chosen.candidate.risk) {
    return dialect == Dialect::toml ? "forecast = false\n" : "forecast: false\n";
  }
  std::string text = fmt::format(dialect == Dialect::toml ? fmt::runtime("forecast.risk = {}\n")
                                                          : fmt::runtime("forecast:\n  risk: {}\n"),
                                 forecast->risk);
  // Without the key it is the same until it has been measured.
  if (forecast->startup && *forecast->startup != rules::ForecastPolicy::assumed_startup) {
    text += fmt::format(dialect == Dialect::toml ? fmt::runtime("forecast.startup = \"{}\"\n")
                                                 : fmt::runtime("  startup: {}\n"),
                        format_duration(*forecast->startup));
  }
  return text;
}

}  // namespace

std::vector<std::string> verdict(const Tuning& tuning) {
  const std::string goal = fmt::format(
      "at most {}% of the demand unserved, with at most {}", format_number(100 * tuning.goal.unserved),
      count_of(static_cast<std::size_t>(tuning.goal.most_changes), "change"));
  const std::string tried =
      fmt::format("{} settings that were tried on {}", tuning.trials.size(), span_of(tuning.earlier));
  std::vector<std::string> sentences{
      tuning.goal.is_met_by(tuning.chosen)
          ? fmt::format("Of the {}, these are the cheapest that leave {}.", tried, goal)
          : fmt::format("The goal cannot be met: none of the {} leaves {}. These come nearest, at {}. A "
                        "higher `max` or `min`, or a shorter start-up, may help.",
                        tried, goal, percent(tuning.chosen.unserved()))};
  const bool holds = tuning.chosen_later.policy.unserved_share().value_or(0) <= tuning.goal.unserved;
  sentences.push_back(fmt::format("They {} the goal on {}, which had no part in the choice:",
                                  holds ? "meet" : "miss", span_of(tuning.later)));
  return sentences;
}

std::vector<render::Row> later_rows(const Tuning& tuning) {
  const Figures& chosen = tuning.chosen_later;
  std::vector<render::Row> rows{chosen.head()};
  rows.back().emplace_back("minutes short");
  for (const auto& [name, score] : {std::pair("these settings", std::optional(chosen.policy)),
                                    {"today's settings", tuning.today_later.policy},
                                    {"stock HPA", tuning.today_later.hpa},
                                    {"HPA at the same cost", chosen.tuned_hpa}}) {
    if (score) {
      rows.emplace_back(chosen.row(name, *score)).push_back(minutes_short(*score));
    }
  }
  return rows;
}

std::string chosen_settings(const Tuning& tuning, Dialect dialect) {
  const rules::ScalingPolicy& policy = *tuning.rule.policy();
  const bool is_toml = dialect == Dialect::toml;
  std::string text = forecast_settings(tuning, dialect);
  text += fmt::format(is_toml ? fmt::runtime("scale_down.window = \"{}\"\nscale_down.tolerance = {}\n")
                              : fmt::runtime("scaleDown:\n  window: {}\n  tolerance: {}\nsignals:\n"),
                      format_duration(policy.scale_down.window), policy.scale_down.tolerance);
  for (const rules::Signal& signal : policy.signals) {
    if (is_tunable(signal)) {
      text += is_toml
                  ? fmt::format("\n[[{}.signal]]\nname = {}\nper_replica = {:.6g}\n",
                                tuning.rule.as<rules::Pool>() != nullptr ? "pool" : "target",
                                quote(signal.name), signal.goal)
                  : fmt::format("  - name: {}\n    perReplica: {:.6g}\n", quote(signal.name), signal.goal);
    }
  }
  return text;
}

std::string advice(const Tuning& tuning, Dialect dialect) {
  return commented(fmt::format("{}\n\n{}\n{}\n", join(verdict(tuning), "\n"),
                               render::columns(later_rows(tuning), "  "), join(tuning.notes, "\n"))) +
         '\n' + chosen_settings(tuning, dialect);
}

}  // namespace trimtab::replay
