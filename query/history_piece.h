#pragma once

#include <algorithm>
#include <bit>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "query/plan.h"

namespace trimtab::query {

/// What one range query gave.
struct RangeAnswers {
  std::optional<rules::Answer> failed;
  /// For each step, then each grouping.
  std::vector<std::vector<rules::Answer>> steps;
  /// The most that one step has.
  std::size_t series = 0;
};

/// The answers to some requests in a few cycles in a row. Copies share them.
struct HistoryPiece {
  Moment first;
  Duration interval;
  int cycles;
  std::map<RequestId, std::shared_ptr<const RangeAnswers>> ranges;

  Moment time_of(int cycle) const { return first + (cycle * interval); }

  /// An empty result takes room too.
  std::size_t series_in_a_cycle() const {
    std::size_t series = 0;
    for (const auto& [request, range] : ranges) {
      series += std::max<std::size_t>(range->series, 1);
    }
    return series;
  }
  /// It has to have all of the rule's requests.
  rules::Answers answers(const Plan& plan, const rules::RuleId& rule, int cycle) const {
    return plan.answers(rule, [&](Plan::Position position) -> const rules::Answer& {
      const RangeAnswers& range = *ranges.at(position.request);
      return range.failed ? *range.failed : range.steps[static_cast<std::size_t>(cycle)][position.grouping];
    });
  }
};

/// How many cycles a piece should have, at so many series in each: about 50,000 samples, in at most 1,024
/// steps, where Prometheus refuses more than 11,000. With a power of two, readers of about the same width cut
/// history at the same places.
inline int cycles_in_a_piece(std::size_t series) {
  return static_cast<int>(
      std::bit_floor(std::clamp<std::size_t>(50'000 / std::max<std::size_t>(series, 1), 1, 1024)));
}

}  // namespace trimtab::query
