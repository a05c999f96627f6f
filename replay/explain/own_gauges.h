#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "replay/trace/history_trace.h"

namespace trimtab::replay {

/// Reads back what Trimtab has published, from `[prometheus]`.
class OwnGauges {
 public:
  /// The result of one query at one time.
  using Vector = std::map<Labels, std::vector<double>>;
  /// It is given one for each query, in their order.
  using OnStep = std::function<void(WallTime time, std::span<const Vector> results)>;

  /// `selector` keeps out the series of other clusters.
  OwnGauges(HistoryTrace::Fetch fetch, std::string selector)
      : fetch_(std::move(fetch)), selector_(std::move(selector)) {}

  /// `trimtab_desired_replicas{...}`
  std::string series(std::string_view metric, std::string_view matchers = "") const;
  /// Oldest first.
  Result<void> read(std::span<const std::string> queries, const Period& period, const OnStep& on_step) const;

 private:
  HistoryTrace::Fetch fetch_;
  std::string selector_;
};

/// A cycle's decisions are scraped after it, so this is the last time at which a query gives them.
inline WallTime end_of_cycle(WallTime cycle, Duration interval) {
  return cycle + interval - Duration(1);
}

/// The one that is under way at that time.
inline WallTime cycle_at(WallTime time, Duration interval) {
  return time - (time.time_since_epoch() % interval);
}

/// None unless it is a time of this age, in Unix seconds.
std::optional<WallTime> time_in_gauge(double seconds);

}  // namespace trimtab::replay
