#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/fault.h"
#include "core/time.h"

namespace trimtab::breaker {

/// Tells whether a query's value rests on a new sample, or on one that an earlier cycle has read already. The
/// sample's timestamp says so best, then the configured scrape interval, and last how often the value
/// changes.
class SampleClock {
 public:
  struct Reading {
    const Verdict& verdict;
    /// The Unix time of the newest sample, if the query has `timestamp`.
    std::optional<double> timestamp;
    Instant now;
    /// Of the cycles.
    Duration interval;
    std::optional<Duration> configured_scrape_interval;
  };

  /// Call once a cycle. Gives how many cycles the reading counts for: 0 if its sample is read again, which no
  /// answer, an empty one and a stale one never are. A learned interval is a guess, so a reading that
  /// outlasts it makes up for the cycles that were put off.
  std::uint8_t weigh(const Reading& reading);
  /// Zero if it is not known.
  Duration scrape_interval() const { return scrape_interval_; }
  Instant first_read() const { return first_read_; }
  /// How old the samples behind the value may be, at the most.
  Duration sample_age(Duration interval) const;

 private:
  void learn(Duration gap, Duration interval);

  std::size_t fingerprint_ = 0;
  std::optional<Instant> changed_at_;
  /// When the present sample was first read.
  Instant first_read_;
  Duration scrape_interval_{};
  /// In milliseconds, between the last few changes.
  std::array<std::int32_t, 4> gaps_{};
  bool is_configured_ = false;
};

}  // namespace trimtab::breaker
