#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <vector>

#include "core/time.h"

namespace trimtab::replay {

/// The samples of one series in Prometheus, and what its functions make of them.
class ScrapedSeries {
 public:
  static constexpr Duration lookback = std::chrono::minutes(5);

  /// Keeps those within `memory`.
  void add(Instant time, double value, Duration memory);
  void mark_stale() { is_stale_ = true; }

  /// What a bare selector gives.
  std::optional<double> last(Instant now) const;
  std::optional<double> average(Instant now, Duration range) const;
  /// Both take a fall for a counter's reset. `rate` extrapolates as Prometheus does.
  std::optional<double> rate(Instant now, Duration range) const;
  std::optional<double> highest(Instant now, Duration range) const;
  std::optional<double> irate(Instant now) const;
  /// It has to have a sample.
  Instant newest() const { return samples_.back().time; }

 private:
  struct Sample {
    Instant time;
    double value;
  };

  std::span<const Sample> within(Instant now, Duration range) const;
  static double increase(std::span<const Sample> samples);

  std::vector<Sample> samples_;
  bool is_stale_ = false;
};

}  // namespace trimtab::replay
