#pragma once

#include <bitset>
#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <cctz/time_zone.h>

#include "core/memory/boxed.h"
#include "core/notation/cron.h"
#include "core/replicas.h"
#include "core/time.h"

namespace trimtab::rules {

struct Bounds {
  Replicas min = 1;
  Replicas max = 1;

  bool operator==(const Bounds&) const = default;
};

/// Replaces one bound, or both.
struct BoundsOverride {
  std::optional<Replicas> min;
  std::optional<Replicas> max;

  bool operator==(const BoundsOverride&) const = default;
};

struct WeeklyPeriod {
  /// The days on which it starts, from Monday.
  std::bitset<7> days;
  /// Local times of day. If `to` is the earlier, it is on the next day.
  std::chrono::minutes from{};
  std::chrono::minutes to{};

  bool operator==(const WeeklyPeriod&) const = default;
};

/// From each time that `start` names until the next that `end` does.
struct CronPeriod {
  Cron start;
  Cron end;

  bool operator==(const CronPeriod&) const = default;
};

struct Schedule {
  std::variant<WeeklyPeriod, CronPeriod> period;
  cctz::time_zone zone;
  BoundsOverride bounds;

  bool active(WallTime time) const;
  bool operator==(const Schedule&) const = default;
};

/// Every bound that a rule can have.
struct BoundsPolicy {
  Bounds base;
  std::vector<Schedule> schedules;
  /// By version state, in lower case.
  std::map<std::string, BoundsOverride> by_state;

  /// The highest bounds among the schedules that are active.
  BoundsOverride scheduled(WallTime time) const;
  /// Each argument replaces those before it. While no state has ever been read, the highest bounds of any
  /// state hold.
  Bounds in_force(const BoundsOverride& annotated, const BoundsOverride& scheduled,
                  const Boxed<std::string>& state) const;
  /// What holds whichever bounds are in force.
  Bounds widest() const;
  bool operator==(const BoundsPolicy&) const = default;
};

}  // namespace trimtab::rules
