#include "rules/target/refill.h"

#include <limits>
#include <utility>

namespace trimtab::rules {
namespace {

bool lacks_samples(const Reading& reading) {
  return reading.is_fault() &&
         (is_fault(reading.verdict, FaultKind::empty) || is_fault(reading.verdict, FaultKind::stale));
}

bool is_unanswered(const Reading& reading) {
  return is_fault(reading.verdict, FaultKind::unreachable) ||
         is_fault(reading.verdict, FaultKind::query_error);
}

}  // namespace

void Refill::hold(Replicas floor, Instant now, Duration range) {
  floor_ = now < ends_ ? std::max(floor_, floor) : floor;
  ends_ = std::max(ends_, now + range);
}

// Only samples that were missing lengthen a hold: a flaky connection, or a series that comes and goes, must
// not keep the count up for good.
void Refill::follow(const Screening& screening, Replicas recommended_before) {
  const Instant now = screening.next.time.steady;
  const bool is_holding = now < ends_;
  for (std::size_t index = 0; index < screening.next.signals.size(); ++index) {
    SignalReading& reading = screening.next.signals[index];
    const Duration range = range_to_refill(screening.next.policy->signals[index]);
    const SignalReading* earlier =
        range > Duration::zero() ? screening.earlier_signal(reading.name) : nullptr;
    if (earlier == nullptr || lacks_samples(reading) || is_unanswered(reading)) {
      continue;
    }
    if (is_fault(reading.verdict, FaultKind::skipped)) {
      reading.is_silent = earlier->is_silent;
      continue;
    }
    const bool has_vanished = reading.is_silent && !earlier->is_silent;
    if (lacks_samples(*earlier) || (!is_holding && (is_unanswered(*earlier) || has_vanished))) {
      hold(recommended_before, now, range);
      awaits_series_ = reading.is_silent;
    } else if (earlier->is_silent && !reading.is_silent && std::exchange(awaits_series_, false) &&
               is_holding) {
      hold(floor_, now, range);
    }
  }
}

void Refill::hold_all_until(Instant time) {
  floor_ = std::numeric_limits<Replicas>::max();
  ends_ = std::max(ends_, time);
  awaits_series_ = true;
}

void Refill::merge(const Refill& other) {
  if (other.ends_ > ends_) {
    *this = other;
  }
}

}  // namespace trimtab::rules
