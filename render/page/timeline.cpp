#include "render/page/timeline.h"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "core/text.h"
#include "render/html.h"

namespace trimtab::render {
namespace {

using Look = Chart::Look;

std::string timeline_note(const Timeline& timeline) {
  if (!timeline.failure.empty()) {
    return fmt::format("Some of the history could not be read: {}.", timeline.failure);
  }
  if (timeline.is_recorded) {
    return "";
  }
  const bool has_signals = std::ranges::any_of(
      timeline.signals, [](const auto& signal) { return !signal.second.points().empty(); });
  return fmt::format(
      "Prometheus has none of Trimtab's gauges for this target, so {}. For the whole history, have the "
      "source `prometheus` scrape Trimtab's /metrics (`serviceMonitor.enabled` in the Helm chart), or send "
      "them there with `[[remote_write]]`.",
      has_signals ? "the charts show its own queries, and the changes that this instance remembers"
                  : "only the changes that this instance remembers are shown");
}

Track remembered(const std::vector<Mark>& changes, Replicas rules::Counts::* count) {
  Track track;
  for (const Mark& mark : changes) {
    track.add(mark.time, mark.counts ? std::optional<double>(*mark.counts.*count) : std::nullopt);
  }
  return track;
}

/// The breaker's recorded states up to the first change that is remembered, and from there the changes.
std::vector<Mark> with_recorded_breaker(const Track& recorded, const std::vector<Mark>& changes) {
  std::vector<Mark> marks;
  for (const auto& [time, value] : recorded.points()) {
    if (time < changes.front().time) {
      const double state = std::clamp<double>(value.value_or(0), 0, enum_count<breaker::State> - 1);
      marks.push_back({.time = time, .breaker = static_cast<breaker::State>(static_cast<int>(state))});
    }
  }
  std::ranges::copy(changes, std::back_inserter(marks));
  return marks;
}

std::string signal_title(const rules::Signal& signal, const rules::SignalReading& reading, bool is_pool) {
  if (signal.saturation) {
    return signal.name + ", in units of capacity";
  }
  if (signal.is_total()) {
    return fmt::format("{}, at {} per {}", signal.name, format_number(reading.goal),
                       is_pool ? "unit" : "replica");
  }
  if (!signal.is_level()) {
    return signal.name;
  }
  return fmt::format("{}, {} a setpoint of {}", signal.name,
                     signal.pods_per_replica ? "summed over pods that each have" : "against",
                     format_number(signal.goal));
}

/// The first is the main one.
std::vector<Chart> charts_of(const rules::Decision& decision, const Timeline& timeline, const Track& current,
                             const Track& desired) {
  const std::string unit = decision.is_pool() ? "units of capacity" : "replicas";
  std::vector<Chart> charts{{.title = decision.is_pool() ? "Units of capacity" : "Replicas",
                             .lines = {{"ready", Look::ready, &timeline.ready},
                                       {"current", Look::current, &current},
                                       {"desired", Look::desired, &desired}}}};
  for (std::size_t index = 0; index < decision.signals.size(); ++index) {
    const rules::Signal& signal = decision.policy->signals[index];
    if (const auto track = timeline.signals.find(signal.name); track != timeline.signals.end()) {
      charts.push_back(
          {.title = "Signal " + signal_title(signal, decision.signals[index], decision.is_pool()),
           .lines = {{signal.name, Look::load, &track->second}}});
    }
  }
  charts.push_back({.title = "Forecast, in " + unit,
                    .lines = {{"load", Look::load, &timeline.forecast_load},
                              {"expected peak", Look::forecast, &timeline.forecast_peak},
                              {"with its margin", Look::margin, &timeline.forecast_with_margin}}});
  charts.push_back({.title = "Learned capacity of a replica",
                    .lines = {{"tokens per second", Look::forecast, &timeline.replica_capacity}}});
  for (Chart& chart : charts) {
    std::erase_if(chart.lines, [](const Chart::Line& line) { return line.track->points().empty(); });
  }
  std::erase_if(charts, [](const Chart& chart) { return chart.lines.empty(); });
  return charts;
}

WallTime first_known(const std::vector<Chart>& charts, WallTime latest) {
  for (const Chart& chart : charts) {
    for (const Chart::Line& line : chart.lines) {
      latest = std::min(latest, line.track->points().front().time);
    }
  }
  return latest;
}

}  // namespace

std::string timeline_html(const rules::Decision& decision, const Timeline& timeline,
                          std::vector<Mark> changes) {
  // The log can be ahead of the snapshot, and the wall clock can have been set back.
  if (changes.empty() || !changes.back().stands_for(decision)) {
    changes.push_back(Mark::of(decision));
  }
  std::ranges::stable_sort(changes, {}, &Mark::time);
  const auto or_remembered = [&](const Track& track, Replicas rules::Counts::* count) {
    return track.points().empty() ? remembered(changes, count) : track;
  };
  const Track current = or_remembered(timeline.current, &rules::Counts::current);
  const Track desired = or_remembered(timeline.desired, &rules::Counts::desired);
  std::vector<Chart> charts = charts_of(decision, timeline, current, desired);
  const std::vector<Mark> marks = with_recorded_breaker(timeline.breaker, changes);
  const WallTime to = std::max(decision.time.wall, changes.back().time) + decision.policy->interval;
  const WallTime from = std::max(timeline.from, first_known(charts, decision.time.wall));

  const std::string note = timeline_note(timeline);
  std::string html = note.empty() ? "" : fmt::format("<p class=\"note\">{}</p>\n", escape(note));
  for (Chart& chart : charts) {
    chart.from = from;
    chart.to = to;
    chart.marks = marks;
    chart.is_minor = &chart != charts.data();
    html += chart_html(chart);
  }
  return fmt::format("<div class=\"charts\">{}</div>\n", html);
}

}  // namespace trimtab::render
