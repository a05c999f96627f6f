#include "daemon/cadence.h"

#include <algorithm>

namespace trimtab::daemon {
namespace {

/// Less than this between the two clocks' progress is noise from reading one after the other.
constexpr Duration clock_noise(50);

Duration lateness(Moment now, Duration interval) {
  return now.wall.time_since_epoch() % interval;
}

bool on_time(Duration late, Duration interval) {
  return late <= interval / 4;
}

}  // namespace

Cadence::Cycle Cadence::begin(Moment now, Duration interval) {
  const Duration late = lateness(now, interval);
  Moment time = now + -late;
  if (last_) {
    // Exact steps make a window end in the same cycle on every instance.
    const Instant exact = last_->steady + (time.wall - last_->wall);
    const bool wall_clock_was_set = std::chrono::abs(time.steady - exact) > clock_noise;
    time.steady = std::max(last_->steady, wall_clock_was_set ? time.steady : exact);
    // After a reload to a longer interval, the last tick can lie before what has already been read.
    if (!wall_clock_was_set && time.wall < last_->wall) {
      time = *last_;
    }
  }
  last_ = time;
  // One that starts between two ticks, as the first does, must not lose its queries to the next tick.
  return {time, on_time(late, interval) ? interval - late : interval};
}

Duration Cadence::wait(Moment now, Duration interval) const {
  const Duration late = lateness(now, interval);
  const bool done = last_ && last_->wall >= now.wall - late && last_->wall <= now.wall;
  return !done && on_time(late, interval) ? Duration::zero() : interval - late;
}

}  // namespace trimtab::daemon
