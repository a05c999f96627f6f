#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "core/notation/duration.h"

namespace trimtab {

using Instant = std::chrono::time_point<std::chrono::steady_clock, Duration>;
using WallTime = std::chrono::sys_time<Duration>;

/// One point in time on both clocks. Spans are measured on `steady`, so that setting the system's clock
/// shortens no window; `wall` is for Prometheus and for people.
struct Moment {
  Instant steady;
  WallTime wall;

  WallTime wall_time_of(Instant instant) const { return wall + (instant - steady); }
  Moment operator+(Duration span) const { return {steady + span, wall + span}; }
  bool operator==(const Moment&) const = default;
};

/// `2026-01-02T03:04:05Z`
std::string format_rfc3339(WallTime time);
/// The same, with the milliseconds where there are any.
std::string format_exact_time(WallTime time);

/// `2026-01-02T03:04:05.000000Z`, the only form that Kubernetes takes for a MicroTime.
std::string format_micro_time(WallTime time);
std::optional<WallTime> parse_rfc3339(std::string_view text);

/// `03:04:05 UTC`
std::string format_time_of_day(WallTime time);

}  // namespace trimtab
