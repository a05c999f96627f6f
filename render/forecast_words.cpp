#include "render/forecast_words.h"

#include <fmt/format.h>

#include "core/text.h"

namespace trimtab::render {
namespace {

using rules::ForecastReading;
using rules::HistoryState;

std::string figures_sentence(const rules::Decision& decision) {
  const ForecastReading& forecast = *decision.forecast;
  if (forecast.history == HistoryState::loading) {
    return "There is no forecast until its history has been read.";
  }
  if (!forecast.figures || forecast.is_stale) {
    return fmt::format("There is no forecast, since no load reading has been accepted {}.",
                       forecast.figures ? "in the last minute" : "yet");
  }
  const rules::ForecastPolicy& policy = *decision.policy->forecast;
  return fmt::format(
      "From a load of {:.1f} {}, the forecast is a peak of {:.1f}, with a margin of {:.1f} for a risk of "
      "{}%. Its "
      "recent error is {:.1f}.{}",
      forecast.figures->load, decision.is_pool() ? "units" : "replicas", forecast.figures->expected,
      forecast.figures->margin, format_number(100 * policy.risk), forecast.figures->error,
      policy.apply ? "" : " It is only shown, since `forecast.apply` is false.");
}

std::string known_span(Duration known) {
  const double hours = to_seconds(known) / 3600;
  return hours >= 48 ? fmt::format("{:.1f} days", hours / 24) : format_duration(known);
}

std::string history_sentence(const ForecastReading& forecast) {
  std::string text = fmt::format(
      "It looks ahead by the start-up time of {} ({}), and has {} of the last week's load history",
      format_duration(forecast.startup.length), name(forecast.startup.origin), known_span(forecast.known));
  if (forecast.history == HistoryState::late) {
    text += "; the rest is still being read";
  } else if (!forecast.failure.empty()) {
    text += fmt::format("; the rest cannot be read ({})", forecast.failure);
  }
  return text + '.';
}

}  // namespace

std::string forecast_clause(const rules::Decision& decision) {
  const ForecastReading& forecast = *decision.forecast;
  const rules::ForecastFigures figures = forecast.figures.value_or(rules::ForecastFigures());
  return fmt::format("the forecast for the next {} is {:.1f}, with a margin of {:.1f}",
                     format_duration(forecast.startup.length), figures.expected, figures.margin);
}

std::vector<std::string> forecast_sentences(const rules::Decision& decision) {
  return {figures_sentence(decision), history_sentence(*decision.forecast)};
}

}  // namespace trimtab::render
