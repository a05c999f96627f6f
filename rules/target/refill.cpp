#include "rules/target/refill.h"

#include <array>
#include <limits>
#include <utility>

namespace trimtab::rules {
namespace {

constexpr Replicas any_count = std::numeric_limits<Replicas>::max();

bool is_gap(const Reading& reading) {
  constexpr std::array kinds{FaultKind::unreachable, FaultKind::query_error, FaultKind::empty,
                             FaultKind::stale};
  return reading.is_fault() && std::ranges::count(kinds, reading.verdict.error().kind) > 0;
}

}  // namespace

void Refill::add(Hold hold, Instant now) {
  if (now >= earlier_.ends) {
    earlier_ = std::exchange(latest_, hold);
  } else {
    latest_ = {std::max(latest_.ends, hold.ends),
               std::max(now < latest_.ends ? latest_.floor : 0, hold.floor)};
  }
}

void Refill::follow(const Screening& screening, Replicas recommended_before) {
  const Instant now = screening.next.time.steady;
  for (std::size_t index = 0; index < screening.next.signals.size(); ++index) {
    SignalReading& reading = screening.next.signals[index];
    const Duration range = range_to_refill(screening.next.policy->signals[index]);
    const SignalReading* earlier =
        range > Duration::zero() ? screening.earlier_signal(reading.name) : nullptr;
    reading.is_gap = is_gap(reading);
    if (earlier == nullptr || reading.is_gap) {
      continue;
    }
    if (is_fault(reading.verdict, FaultKind::skipped)) {
      reading.is_silent = earlier->is_silent;
      reading.is_gap = earlier->is_gap;
    } else if (earlier->is_gap || (reading.is_silent && !earlier->is_silent)) {
      add({now + range, earlier->last_accepted ? recommended_before : any_count}, now);
      awaits_series_ = reading.is_silent;
    } else if (earlier->is_silent && !reading.is_silent && std::exchange(awaits_series_, false) &&
               now < latest_.ends) {
      latest_.ends = std::max(latest_.ends, now + range);
    }
  }
}

void Refill::hold_all_until(Instant time) {
  latest_ = {std::max(latest_.ends, time), any_count};
  awaits_series_ = true;
}

void Refill::merge(const Refill& past, Instant now) {
  for (const Hold& hold : {past.earlier_, past.latest_}) {
    if (now < hold.ends) {
      add(hold, now);
    }
  }
}

}  // namespace trimtab::rules
