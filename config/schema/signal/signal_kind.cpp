#include "config/schema/signal/signal_kind.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <string_view>
#include <vector>

#include "core/text.h"

namespace trimtab::config {
namespace {

/// Each makes a signal of its own kind.
constexpr std::array<std::string_view, 4> goal_keys{"per_replica", "setpoint", "utilization", "completed"};
/// Above this, a utilization must have been meant as a percentage.
constexpr double highest_utilization = 10;

void require_one_goal(Section& section) {
  std::vector<std::string_view> given;
  std::ranges::copy_if(goal_keys, std::back_inserter(given),
                       [&](std::string_view key) { return section.has(key); });
  if (given.empty()) {
    section.report_missing(fmt::format("`per_replica` is required, or else `{}`",
                                       section.has("resource") ? "utilization" : "setpoint"));
  } else if (given.size() > 1) {
    section.report(given[1], fmt::format("a signal has `{}` or `{}`, not both", given[0], given[1]));
  }
}

std::optional<rules::Companion> read_companion(Section& section, std::string_view key, const Context& context,
                                               const rules::Signal& signal) {
  auto query = read_query(section, key, context);
  if (!query) {
    return std::nullopt;
  }
  if (signal.pods_per_replica) {
    section.report(key,
                   fmt::format("`{}` is for a signal with one series, and not with one for each pod", key));
  }
  if (!section.is_table(key)) {
    query->source = signal.query.source;
    query->scrape_interval = signal.query.scrape_interval;
  }
  return rules::Companion{fmt::format("{}.{}", signal.name, key), std::move(*query)};
}

}  // namespace

void read_kind(Section& section, Context context, rules::Signal& signal) {
  context.each = signal.query.grouping.each;
  require_one_goal(section);
  const auto utilization = section.number_above("utilization", 0);
  if (utilization > highest_utilization) {
    section.report("utilization", "`utilization` is a share of the requests; 0.7 means 70%");
  }
  const auto setpoint = section.has("setpoint") ? section.number_above("setpoint", 0) : utilization;
  signal.goal = setpoint.value_or(section.number_above("per_replica", 0).value_or(1));
  const auto drain = section.duration("drain", Duration(1));
  const auto throughput = section.number_above("throughput", 0);
  const auto max_growth = section.number_above("max_growth", 1);
  if (auto completed = read_companion(section, "completed", context, signal)) {
    rules::Backlog& backlog = signal.kind.emplace<rules::Backlog>(rules::Backlog{std::move(*completed)});
    backlog.drain = drain.value_or(backlog.drain);
    backlog.throughput = throughput;
  } else if (setpoint) {
    signal.kind = rules::Level{max_growth};
  } else {
    signal.kind = rules::Total{read_companion(section, "reporting", context, signal)};
  }
  if (!signal.is_total()) {
    section.report_unused("reporting", "`per_replica`");
  }
  if (!signal.is_level()) {
    section.report_unused("max_growth", "`setpoint` or `utilization`");
  }
  if (!section.has("completed")) {
    section.report_unused("drain", "`completed`");
    section.report_unused("throughput", "`completed`");
  }
}

}  // namespace trimtab::config
