#include "config/schema/forecast.h"

#include <algorithm>

namespace trimtab::config {
namespace {

constexpr double lowest_risk = 0.0001;
constexpr double highest_risk = 0.5;

void read_forecast_keys(Section section, rules::ForecastPolicy& forecast) {
  forecast.startup = section.duration("startup", {}, rules::ForecastPolicy::longest_startup);
  forecast.risk = section.number("risk").value_or(forecast.risk);
  if (forecast.risk < lowest_risk || forecast.risk > highest_risk) {
    section.report("risk", "`risk` must be from 0.0001 to 0.5; 0.01 means 1% of the time");
  }
  forecast.apply = section.flag("apply") || !section.is_unset("apply");
  section.finish();
}

}  // namespace

void read_forecast(Section& target, const Context& context, rules::ScalingPolicy& policy) {
  rules::ForecastPolicy forecast{.gauge_matchers = context.source("").selector};
  if (target.is_table("forecast")) {
    read_forecast_keys(target.table("forecast"), forecast);
  } else if (!target.flag("forecast")) {
    return;
  }
  if (std::ranges::none_of(policy.signals, &rules::Signal::is_demand)) {
    target.report_unused("forecast",
                         "a signal with `per_replica`, `resource` or `completed` that is `demand`");
    return;
  }
  if (forecast.apply) {
    policy.scale_down.window = rules::ForecastPolicy::scale_down_window;
  }
  policy.forecast = std::optional(std::move(forecast));
}

}  // namespace trimtab::config
