#include "daemon/page/timeline_reader.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "core/names.h"
#include "core/notation/promql.h"
#include "core/text.h"
#include "render/words.h"

namespace trimtab::daemon {
namespace {

using namespace std::chrono_literals;
using render::Timeline;

/// The label that tells the lines of the gauges' query apart. A signal's series has `signal` instead.
constexpr std::string_view line_label = "line";

struct GaugeLine {
  std::string_view name;
  render::Track Timeline::* track;
  /// For a target, and for a pool. Each may be empty.
  std::array<std::string_view, 2> metrics;
  std::array<std::string_view, 2> added_metrics;
};

constexpr auto gauge_lines = std::to_array<GaugeLine>({
    {"desired", &Timeline::desired, {desired_metric, pool_desired_metric}},
    {"current", &Timeline::current, {current_metric, pool_current_metric}},
    {"ready", &Timeline::ready, {ready_metric, pool_ready_metric}},
    {"breaker", &Timeline::breaker, {breaker_state_metric, ""}},
    {"capacity", &Timeline::replica_capacity, {replica_capacity_metric, ""}},
    {"load", &Timeline::forecast_load, {forecast_load_metric, pool_forecast_load_metric}},
    {"peak", &Timeline::forecast_peak, {forecast_peak_metric, pool_forecast_peak_metric}},
    {"margin",
     &Timeline::forecast_with_margin,
     {forecast_peak_metric, pool_forecast_peak_metric},
     {forecast_margin_metric, pool_forecast_margin_metric}},
});

/// At multiples of the step, as query front ends want them, and ending with the one that `now` is in.
query::Steps steps_over(render::Span span, WallTime now) {
  constexpr std::array<std::pair<Duration, Duration>, enum_count<render::Span>> lengths_and_steps{
      {{1h, 5s}, {24h, 2min}, {7 * 24h, 15min}}};
  const auto [length, step] = lengths_and_steps.at(static_cast<std::size_t>(span));
  const WallTime last = now - (now.time_since_epoch() % step) + step;
  return {last - length + step, step, static_cast<int>(length / step)};
}

/// The highest value in each step, so that no peak is lost; and the last sample where a step has none.
std::string gauges_promql(const rules::Decision& decision, std::string_view selector, Duration step) {
  const std::string matchers = join_matchers(target_matchers(decision.target), selector);
  const auto highest = [&](std::string_view metric, std::string_view by = "") {
    return fmt::format("max{0}(max_over_time({1}{{{2}}}[{3}]) or {1}{{{2}}})", by, metric, matchers,
                       format_duration(step));
  };
  const std::size_t kind = decision.is_pool() ? 1 : 0;
  std::vector<std::string> terms{
      highest(decision.is_pool() ? pool_signal_value_metric : signal_value_metric, " by (signal) ")};
  for (const GaugeLine& line : gauge_lines) {
    if (const std::string_view added = line.added_metrics.at(kind); !line.metrics.at(kind).empty()) {
      terms.push_back(fmt::format(R"(label_replace({}{}, "{}", "{}", "", ""))",
                                  highest(line.metrics.at(kind)), added.empty() ? "" : " + " + highest(added),
                                  line_label, line.name));
    }
  }
  return join(terms, " or ");
}

std::optional<double> value_with(const query::InstantVector& vector, std::string_view label,
                                 std::string_view value) {
  for (std::size_t index = 0; index < vector.size(); ++index) {
    if (vector[index].label(label) == value && std::isfinite(vector[index].value)) {
      return vector[index].value;
    }
  }
  return std::nullopt;
}

std::string_view aggregator_of(breaker::Reduce reduce) {
  constexpr std::array<std::string_view, 4> in_order_of_reduce{"sum", "max", "min", "avg"};
  return in_order_of_reduce.at(static_cast<std::size_t>(reduce));
}

}  // namespace

TimelineReader::TimelineReader(const rules::Decision& decision, render::Span span, std::string_view selector,
                               WallTime now)
    : steps_(steps_over(span, now)),
      parts_{{.promql = gauges_promql(decision, selector, steps_.interval)}},
      timeline_{.from = steps_.first - steps_.interval} {
  for (const std::string_view fact : {rules::fact::current, rules::fact::ready}) {
    const rules::Query* query = decision.query_of(fact);
    add_own_query(query, fact, query != nullptr ? query->screen.reduce : std::nullopt);
  }
  for (const rules::Signal& signal : decision.policy->signals) {
    timeline_.signals[signal.name];
    add_own_query(signal.saturation ? nullptr : &signal.query, signal.name,
                  signal.pods_per_replica ? breaker::Reduce::sum : signal.query.screen.reduce);
  }
}

// A query that is joined by labels would bring every other target's series too.
void TimelineReader::add_own_query(const rules::Query* query, std::string_view reading,
                                   std::optional<breaker::Reduce> reduce) {
  if (query != nullptr && !query->grouping.each && parts_.size() <= most_own_queries) {
    // The line may end in a comment.
    parts_.push_back({query->source,
                      reduce ? fmt::format("{}({}\n)", aggregator_of(*reduce), query->promql) : query->promql,
                      query->tenant, std::string(reading), query->screen});
    parts_.back().screen.highest = reduce ? breaker::Screen().highest : query->screen.highest;
  }
}

query::Inquiry TimelineReader::inquiry() const {
  return {parts_.front().source, parts_.front().promql, parts_.front().tenant, largest_reply};
}

// A gauge's step stands for the time before it, and that of an own query for the time after it.
query::Steps TimelineReader::steps() const {
  return parts_.front().reading.empty() ? steps_
                                        : query::Steps{timeline_.from, steps_.interval, steps_.count};
}

void TimelineReader::take_gauges(const query::InstantVector& vector, WallTime time) {
  timeline_.is_recorded = timeline_.is_recorded || vector.size() > 0;
  for (const GaugeLine& line : gauge_lines) {
    (timeline_.*line.track).add(time, value_with(vector, line_label, line.name));
  }
  for (auto& [signal, track] : timeline_.signals) {
    track.add(time, value_with(vector, "signal", signal));
  }
}

void TimelineReader::take_own(const query::InstantVector& vector, WallTime time) {
  const Part& part = parts_.front();
  std::vector<double> values(vector.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    values[index] = vector[index].value;
  }
  const Verdict verdict = breaker::judge(values, part.screen);
  render::Track& count = part.reading == rules::fact::ready ? timeline_.ready : timeline_.current;
  const auto signal = timeline_.signals.find(part.reading);
  (signal != timeline_.signals.end() ? signal->second : count)
      .add(time, verdict ? std::optional(*verdict) : std::nullopt);
}

void TimelineReader::take(const std::vector<query::InstantVector>& vectors) {
  WallTime time = timeline_.from;
  for (const query::InstantVector& vector : vectors) {
    if (parts_.front().reading.empty()) {
      take_gauges(vector, time);
    } else {
      take_own(vector, time);
    }
    time += steps_.interval;
  }
  parts_.pop_front();
  if (timeline_.is_recorded) {
    parts_.clear();
  }
}

void TimelineReader::refuse(const Fault& fault) {
  const std::string source = parts_.front().source;
  if (timeline_.failure.empty()) {
    timeline_.failure = fmt::format("`{}`: {}", query::key_of_source(source), render::describe(fault));
  }
  parts_.pop_front();
  if (fault.kind == FaultKind::unreachable) {
    std::erase_if(parts_, [&](const Part& part) { return part.source == source; });
  }
}

}  // namespace trimtab::daemon
