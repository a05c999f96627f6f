#include "replay/model/scraped_series.h"

#include <algorithm>
#include <cmath>

namespace trimtab::replay {

void ScrapedSeries::add(Instant time, double value, Duration memory) {
  samples_.push_back({time, value});
  // In batches, since erasing from the front moves the rest.
  if (samples_.front().time < time - (2 * memory)) {
    std::erase_if(samples_, [&](const Sample& sample) { return sample.time < time - memory; });
  }
}

std::span<const ScrapedSeries::Sample> ScrapedSeries::within(Instant now, Duration range) const {
  return {std::ranges::upper_bound(samples_, now - range, {}, &Sample::time), samples_.end()};
}

double ScrapedSeries::increase(std::span<const Sample> samples) {
  double sum = 0;
  for (std::size_t index = 1; index < samples.size(); ++index) {
    const double before = samples[index - 1].value;
    sum += samples[index].value - (samples[index].value < before ? 0 : before);
  }
  return sum;
}

std::optional<double> ScrapedSeries::last(Instant now) const {
  return is_stale_ || within(now, lookback).empty() ? std::nullopt : std::optional(samples_.back().value);
}

std::optional<double> ScrapedSeries::average(Instant now, Duration range) const {
  const std::span<const Sample> samples = within(now, range);
  double sum = 0;
  for (const Sample& sample : samples) {
    sum += sample.value;
  }
  return samples.empty() ? std::nullopt : std::optional(sum / static_cast<double>(samples.size()));
}

std::optional<double> ScrapedSeries::highest(Instant now, Duration range) const {
  const std::span<const Sample> samples = within(now, range);
  return samples.empty() ? std::nullopt : std::optional(std::ranges::max(samples, {}, &Sample::value).value);
}

std::optional<double> ScrapedSeries::rate(Instant now, Duration range) const {
  const std::span<const Sample> samples = within(now, range);
  if (samples.size() < 2) {
    return std::nullopt;
  }
  const double risen = increase(samples);
  const double sampled = to_seconds(samples.back().time - samples.front().time);
  const double gap = sampled / static_cast<double>(samples.size() - 1);
  // A series that begins or ends well inside the range is taken to reach half a gap further, and a counter
  // never below zero.
  const auto reach = [gap](Duration to_edge) {
    return to_seconds(to_edge) >= 1.1 * gap ? gap / 2 : to_seconds(to_edge);
  };
  const double to_zero = risen > 0 ? sampled * samples.front().value / risen : HUGE_VAL;
  const double covered = sampled + std::min(reach(samples.front().time - (now - range)), to_zero) +
                         reach(now - samples.back().time);
  return risen * covered / sampled / to_seconds(range);
}

std::optional<double> ScrapedSeries::irate(Instant now) const {
  std::span<const Sample> samples = within(now, lookback);
  if (samples.size() < 2) {
    return std::nullopt;
  }
  samples = samples.last(2);
  return increase(samples) / to_seconds(samples.back().time - samples.front().time);
}

}  // namespace trimtab::replay
