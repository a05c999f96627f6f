#include "replay/explain/publications.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "core/names.h"
#include "core/notation/promql.h"

namespace trimtab::replay {
namespace {

/// Its `job` and `instance`.
using Instance = std::pair<std::string, std::string>;

/// The order of `sample_queries`.
enum SampleQuery : std::uint8_t {
  time_of_reason,
  desired_count,
  breaker_state,
  last_cycle_end,
  process_start
};

std::vector<std::string> sample_queries(const OwnGauges& gauges, const GaugeSubject& subject) {
  const std::string own = target_matchers(subject.id);
  const std::string reason = gauges.series(subject.is_pool ? pool_decision_metric : decision_metric, own);
  const auto of_process = [&](std::string_view metric) {
    return fmt::format("{} and on (job, instance) {}", gauges.series(metric), reason);
  };
  return {fmt::format("timestamp({})", reason),
          gauges.series(subject.is_pool ? pool_desired_metric : desired_metric, own),
          gauges.series(breaker_state_metric, own), of_process(last_cycle_metric),
          of_process(process_start_metric)};
}

std::string label_in(const Labels& labels, std::string_view name) {
  const auto found = labels.find(name);
  return found != labels.end() ? found->second : "";
}

Instance instance_in(const Labels& labels) {
  return {label_in(labels, "job"), label_in(labels, "instance")};
}

std::optional<double> value_for(const Instance& instance, const OwnGauges::Vector& result) {
  const auto found =
      std::ranges::find(result, instance, [](const auto& series) { return instance_in(series.first); });
  return found != result.end() ? std::optional(found->second.front()) : std::nullopt;
}

std::optional<breaker::State> state_in_gauge(std::optional<double> value) {
  if (value >= 0 && value < static_cast<double>(enum_count<breaker::State>)) {
    return static_cast<breaker::State>(static_cast<int>(*value));
  }
  return std::nullopt;
}

/// Without stale markers, as after a crash, earlier reasons are there beside the last.
std::map<Instance, std::pair<WallTime, std::string>> last_reasons(const OwnGauges::Vector& times) {
  std::map<Instance, std::pair<WallTime, std::string>> last;
  for (const auto& [labels, values] : times) {
    if (const auto time = time_in_gauge(values.front())) {
      auto& known = last[instance_in(labels)];
      known = std::max(known, {*time, label_in(labels, "reason")});
    }
  }
  return last;
}

std::map<Instance, GaugeSample> samples_in(std::span<const OwnGauges::Vector> results, bool is_pool,
                                           Duration interval) {
  std::map<Instance, GaugeSample> samples;
  for (const auto& entry : last_reasons(results[time_of_reason])) {
    const Instance& instance = entry.first;
    const auto& [taken, reason] = entry.second;
    const auto time_of = [&](SampleQuery query) {
      return time_in_gauge(value_for(instance, results[query]).value_or(0));
    };
    const WallTime ended = time_of(last_cycle_end).value_or(taken);
    const render::Gist said{
        value_for(instance, results[desired_count]), reason,
        is_pool ? std::nullopt : state_in_gauge(value_for(instance, results[breaker_state]))};
    samples[instance] = {{instance.first, instance.second, cycle_at(std::min(ended, taken), interval), said},
                         cycle_at(std::max(ended, taken), interval),
                         time_of(process_start)};
  }
  return samples;
}

}  // namespace

// A scrape that always comes just after a cycle has begun has each cycle's decision only in the next.
Result<std::vector<GaugeSample>> read_samples(const OwnGauges& gauges, const GaugeSubject& subject,
                                              WallTime cycle, Duration interval) {
  std::map<Instance, GaugeSample> nearest;
  const auto take = [&](WallTime /*time*/, std::span<const OwnGauges::Vector> results) {
    for (auto& [instance, sample] : samples_in(results, subject.is_pool, interval)) {
      const auto known = nearest.find(instance);
      if (sample.published.cycle <= cycle &&
          (known == nearest.end() || known->second.published.cycle < sample.published.cycle)) {
        nearest[instance] = std::move(sample);
      }
    }
  };
  return gauges.read(sample_queries(gauges, subject), {end_of_cycle(cycle, interval), interval, 2}, take)
      .map([&] {
        const auto samples = std::views::values(nearest);
        return std::vector(samples.begin(), samples.end());
      });
}

render::Publication compare(const GaugeSample& sample,
                            const std::map<WallTime, render::Gist>& reconstructed) {
  render::Publication published = sample.published;
  // A daemon that had stalled was in none of the cycles between the two.
  for (const WallTime cycle : {sample.published.cycle, sample.last_possible_cycle}) {
    const auto found = reconstructed.find(cycle);
    if (found != reconstructed.end() && published.said.matches(found->second)) {
      published.cycle = cycle;
      break;
    }
  }
  if (const auto found = reconstructed.find(published.cycle); found != reconstructed.end()) {
    published.reconstructed = found->second;
  }
  return published;
}

}  // namespace trimtab::replay
