#include "rules/policy/bounds.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace trimtab::rules {
namespace {

Bounds replace(Bounds bounds, const BoundsOverride& by) {
  return {by.min.value_or(bounds.min), by.max.value_or(bounds.max)};
}

// Each end is one instant: the first at which the local clock shows that time or a later one. So a change
// of daylight saving makes a period longer or shorter, but never cuts it in two.
bool includes(const WeeklyPeriod& period, std::chrono::sys_seconds now, const cctz::time_zone& zone) {
  const cctz::civil_day today(cctz::convert(now, zone));
  const auto instant = [&](cctz::civil_day day, std::chrono::minutes time_of_day) {
    return cctz::convert(cctz::civil_minute(day) + time_of_day.count(), zone);
  };
  return std::ranges::any_of(std::array{today - 1, today}, [&](cctz::civil_day day) {
    return period.days[static_cast<std::size_t>(cctz::get_weekday(day))] &&
           instant(day, period.from) <= now &&
           now < instant(period.to > period.from ? day : day + 1, period.to);
  });
}

// For the same reason, an hour that is repeated counts as the end of its first run.
bool includes(const CronPeriod& period, std::chrono::sys_seconds now, const cctz::time_zone& zone) {
  const cctz::time_zone::civil_lookup local = zone.lookup(cctz::convert(now, zone));
  const bool is_repeat = local.kind == cctz::time_zone::civil_lookup::REPEATED && now >= local.trans;
  const cctz::civil_minute reached(
      cctz::convert(is_repeat ? local.trans - std::chrono::seconds(1) : now, zone));
  return period.start.latest(reached) > period.end.latest(reached);
}

}  // namespace

bool Schedule::active(WallTime time) const {
  const auto now = std::chrono::floor<std::chrono::seconds>(time);
  return std::visit([&](const auto& own) { return includes(own, now, zone); }, period);
}

BoundsOverride BoundsPolicy::scheduled(WallTime time) const {
  BoundsOverride highest;
  for (const Schedule& schedule : schedules) {
    if (schedule.active(time)) {
      highest = {std::max(highest.min, schedule.bounds.min), std::max(highest.max, schedule.bounds.max)};
    }
  }
  return highest;
}

Bounds BoundsPolicy::in_force(const BoundsOverride& annotated, const BoundsOverride& scheduled,
                              const Boxed<std::string>& state) const {
  Bounds bounds = replace(replace(base, annotated), scheduled);
  if (!state) {
    for (const auto& [name, own] : by_state) {
      bounds = {std::max(bounds.min, own.min.value_or(0)), std::max(bounds.max, own.max.value_or(0))};
    }
  } else if (const auto found = by_state.find(lower_case(*state)); found != by_state.end()) {
    bounds = replace(bounds, found->second);
  }
  return {std::min(bounds.min, bounds.max), bounds.max};
}

Bounds BoundsPolicy::widest() const {
  Bounds bounds = base;
  const auto widen = [&](const BoundsOverride& by) {
    const Bounds other = replace(base, by);
    bounds = {std::min({bounds.min, other.min, other.max}), std::max(bounds.max, other.max)};
  };
  for (const Schedule& schedule : schedules) {
    widen(schedule.bounds);
  }
  for (const auto& [name, own] : by_state) {
    widen(own);
  }
  return bounds;
}

}  // namespace trimtab::rules
