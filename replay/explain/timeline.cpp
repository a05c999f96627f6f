#include "replay/explain/timeline.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "core/names.h"
#include "core/notation/promql.h"
#include "replay/model/recorded_load.h"
#include "rules/target/reason.h"

namespace trimtab::replay {
namespace {

/// The order of `fact_queries`.
enum FactQuery : std::uint8_t { current_count, pinned_count, end_of_freeze, pause_reason };

std::vector<std::string> fact_queries(const OwnGauges& gauges, const TargetId& target) {
  const auto highest = [&](std::string_view metric, std::string_view matchers = "") {
    return fmt::format("max({})", gauges.series(metric, join_matchers(target_matchers(target), matchers)));
  };
  return {highest(current_metric), highest(pinned_metric), highest(frozen_metric),
          highest(decision_metric, equal_matcher("reason", name(rules::Reason::paused)))};
}

Timeline::Facts facts_in(std::span<const OwnGauges::Vector> results) {
  // No count and no time is negative.
  const auto value = [&](FactQuery query) {
    return results[query].empty() ? -1 : results[query].begin()->second.front();
  };
  return {count_in(value(current_count)), count_in(value(pinned_count)), time_in_gauge(value(end_of_freeze)),
          !results[pause_reason].empty()};
}

}  // namespace

Result<Timeline> Timeline::read(const OwnGauges& gauges, const std::vector<TargetId>& targets,
                                const Period& period) {
  Timeline timeline;
  const Period ends{end_of_cycle(period.first, period.interval), period.interval, period.cycles};
  for (const TargetId& target : targets) {
    const auto take = [&](WallTime end, std::span<const OwnGauges::Vector> results) {
      timeline.facts_[target][cycle_at(end, period.interval)] = facts_in(results);
    };
    if (const auto done = gauges.read(fact_queries(gauges, target), ends, take); !done) {
      return forward_error(done);
    }
  }
  return timeline;
}

Timeline::Facts Timeline::at(const TargetId& target, WallTime cycle) const {
  const auto found = facts_.find(target);
  return found != facts_.end() && found->second.contains(cycle) ? found->second.at(cycle) : Facts();
}

std::optional<Replicas> Timeline::first_count(const TargetId& target) const {
  if (const auto found = facts_.find(target); found != facts_.end()) {
    for (const Facts& facts : std::views::values(found->second)) {
      if (facts.count) {
        return facts.count;
      }
    }
  }
  return std::nullopt;
}

rules::Freezes Timeline::freezes_at(WallTime cycle) const {
  rules::Freezes freezes;
  for (const TargetId& target : std::views::keys(facts_)) {
    if (const auto end = at(target, cycle).frozen_until) {
      freezes.ends[target.name_space] = *end;
    }
  }
  return freezes;
}

}  // namespace trimtab::replay
