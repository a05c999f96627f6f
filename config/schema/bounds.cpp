#include "config/schema/bounds.h"

#include <algorithm>
#include <array>

#include "config/time_zone.h"
#include "core/number.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

using namespace std::chrono_literals;

constexpr std::array<std::string_view, 7> day_names{"mon", "tue", "wed", "thu", "fri", "sat", "sun"};

Result<std::chrono::minutes> parse_time_of_day(std::string_view text) {
  const auto read = [](std::string_view digits, unsigned& value) {
    const auto number = parse_number<unsigned>(digits);
    value = number.value_or(0);
    return number && digits.size() <= 2;
  };
  const std::vector<std::string_view> parts = split(text, ':');
  unsigned hours = 0;
  unsigned minutes = 0;
  if (parts.size() != 2 || parts[1].size() != 2 || !read(parts[0], hours) || !read(parts[1], minutes) ||
      minutes >= 60 || (hours * 60) + minutes > 24 * 60) {
    return fail(R"({} is not a time from "00:00" to "24:00")", quote(text));
  }
  return std::chrono::hours(hours) + std::chrono::minutes(minutes);
}

rules::BoundsOverride read_bounds(Section& section) {
  const rules::BoundsOverride bounds{section.integer("min", 0, most_replicas),
                                     section.integer("max", 0, most_replicas)};
  if (bounds.min && bounds.max && *bounds.min > *bounds.max) {
    section.report(section.has_own("min") ? "min" : "max",
                   fmt::format("`min` ({}) is above `max` ({})", *bounds.min, *bounds.max));
  }
  return bounds;
}

rules::BoundsOverride read_override(Section& section) {
  if (!section.has("min") && !section.has("max")) {
    section.report_missing("`min` or `max` is required");
  }
  return read_bounds(section);
}

std::bitset<7> read_days(Section& section) {
  std::bitset<7> days;
  const auto chosen = section.choices("days", day_names);
  if (!chosen) {
    return days.set();
  }
  for (const std::size_t day : *chosen) {
    days.set(day);
  }
  if (days.none()) {
    section.report("days", "`days` must not be empty; leave it out for every day");
  }
  return days;
}

rules::WeeklyPeriod read_weekly_period(Section& section) {
  const rules::WeeklyPeriod period{read_days(section), section.parsed("from", parse_time_of_day).value_or(0h),
                                   section.parsed("to", parse_time_of_day).value_or(24h)};
  if (period.from == 24h) {
    section.report("from", R"(`from` must be before "24:00")");
  } else if (period.from == period.to) {
    section.report("to", "`to` is the same as `from`; leave both out for whole days");
  }
  return period;
}

rules::CronPeriod read_cron_period(Section& section) {
  section.require({"start", "end"});
  for (const std::string_view key : {"days", "from", "to"}) {
    section.report_unused(key, "a schedule without `start` and `end`, which take its place");
  }
  const auto start = section.parsed("start", Cron::parse);
  const auto end = section.parsed("end", Cron::parse);
  if (start && start == end) {
    section.report("end", "`end` is the same as `start`, so the schedule would never be active");
  }
  return {start.value_or(Cron()), end.value_or(Cron())};
}

rules::Schedule read_schedule(Section& section) {
  rules::Schedule schedule{
      .zone = section.parsed("timezone", parse_time_zone).value_or(cctz::utc_time_zone()),
      .bounds = read_override(section)};
  if (section.has("start") || section.has("end")) {
    schedule.period = read_cron_period(section);
  } else {
    schedule.period = read_weekly_period(section);
  }
  section.finish();
  return schedule;
}

std::map<std::string, rules::BoundsOverride> read_states(Section when) {
  std::map<std::string, std::string_view> spellings;
  std::map<std::string, rules::BoundsOverride> states;
  for (const std::string_view state : when.keys()) {
    if (!when.has(state)) {
      continue;
    }
    if (const std::string_view first = spellings.try_emplace(lower_case(state), state).first->second;
        first != state) {
      when.report(state, fmt::format("{} and {} are the same state, since case does not count", quote(first),
                                     quote(state)));
    }
    Section section = when.table(state);
    states[lower_case(state)] = read_override(section);
    section.finish();
  }
  return states;
}

}  // namespace

rules::BoundsPolicy read_bounds_policy(Section& target, bool has_state) {
  const rules::BoundsOverride own = read_bounds(target);
  rules::BoundsPolicy limits{.base = {own.min.value_or(1), own.max.value_or(1)}};
  for (Section& section : target.tables("schedule")) {
    limits.schedules.push_back(read_schedule(section));
  }
  if (auto states = read_states(target.table("when")); has_state) {
    limits.by_state = std::move(states);
  }
  return limits;
}

}  // namespace trimtab::config
