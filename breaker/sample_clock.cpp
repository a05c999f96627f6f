#include "breaker/sample_clock.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <limits>
#include <string>
#include <utility>

namespace trimtab::breaker {
namespace {

/// Prometheus's default, which is also the longest that is common.
constexpr Duration usual_scrape_interval = std::chrono::minutes(1);
/// A value that stays for longer than this is steady, and not waiting for a scrape.
constexpr Duration longest_learned = std::chrono::minutes(2);
constexpr int cycles_in_a_usual_scrape = 4;

bool has_sample(const Verdict& verdict) {
  constexpr std::array of_a_sample{FaultKind::nan, FaultKind::infinite, FaultKind::out_of_range,
                                   FaultKind::guard};
  return verdict || std::ranges::count(of_a_sample, verdict.error().kind) > 0;
}

std::size_t fingerprint_of(const SampleClock::Reading& reading) {
  if (reading.timestamp || reading.verdict) {
    return std::hash<double>()(reading.timestamp ? *reading.timestamp : *reading.verdict);
  }
  return std::hash<std::string>()(reading.verdict.error().detail);
}

}  // namespace

std::uint8_t SampleClock::weigh(const Reading& reading) {
  if (!has_sample(reading.verdict)) {
    return 1;
  }
  const Instant now = reading.now;
  const std::size_t fingerprint = fingerprint_of(reading);
  const bool changed = std::exchange(fingerprint_, fingerprint) != fingerprint || !changed_at_;
  if (const auto before = changed ? std::exchange(changed_at_, now) : std::nullopt;
      before && *before != now) {
    learn(now - *before, reading.interval);
  }
  is_configured_ = reading.configured_scrape_interval.has_value();
  scrape_interval_ = reading.configured_scrape_interval.value_or(scrape_interval_);
  // A value that is otherwise steady, such as a lag of 0, never shows how often it is scraped.
  const bool is_invalid = !reading.verdict && reading.verdict.error().kind == FaultKind::out_of_range;
  const Duration lifetime = is_invalid ? sample_age(reading.interval) : scrape_interval_;
  if (!changed && (reading.timestamp || now - first_read_ < lifetime)) {
    return first_read_ == now ? 1 : 0;
  }
  first_read_ = now;
  const Duration put_off = changed || is_configured_ ? Duration::zero() : lifetime;
  return static_cast<std::uint8_t>(
      std::clamp<Duration::rep>(put_off / reading.interval, 1, std::numeric_limits<std::uint8_t>::max()));
}

// A scrape interval that is no multiple of the cycles' shows as gaps that differ by a cycle.
void SampleClock::learn(Duration gap, Duration interval) {
  if (gap > longest_learned) {
    return;
  }
  std::ranges::rotate(gaps_, gaps_.end() - 1);
  gaps_.front() = static_cast<std::int32_t>(gap.count());
  const Duration shortest(std::ranges::min(gaps_));
  const Duration longest(std::ranges::max(gaps_));
  if (gap <= interval || gap + interval < scrape_interval_) {
    scrape_interval_ = {};
  } else if (shortest > interval && longest - shortest <= interval) {
    scrape_interval_ = longest;
  }
}

// Pods are scraped in turn, so what they add up to can change in each cycle though most samples are old.
Duration SampleClock::sample_age(Duration interval) const {
  const Duration assumed = std::min(usual_scrape_interval, cycles_in_a_usual_scrape * interval);
  return is_configured_ ? scrape_interval_ : std::max(scrape_interval_, assumed);
}

}  // namespace trimtab::breaker
