#include "replay/explain/own_gauges.h"

#include <algorithm>

#include "core/notation/promql.h"
#include "render/words.h"

namespace trimtab::replay {
namespace {

OwnGauges::Vector series_in(const rules::Answer& answer) {
  OwnGauges::Vector all;
  for (std::size_t index = 0; index < answer.series_count(); ++index) {
    const auto [labels, values] = answer.series(index);
    all[unpack_labels(labels)].assign(values.begin(), values.end());
  }
  return all;
}

}  // namespace

std::string OwnGauges::series(std::string_view metric, std::string_view matchers) const {
  return series_in_promql(metric, join_matchers(matchers, selector_));
}

Result<void> OwnGauges::read(std::span<const std::string> queries, const Period& period,
                             const OnStep& on_step) const {
  std::vector<rules::Query> asked;
  for (const std::string& promql : queries) {
    asked.push_back({.promql = promql,
                     .grouping = {.series = rules::SeriesGrouping::Series::apart},
                     .slot = asked.size()});
  }
  const rules::RuleId reader{"own gauges"};
  query::Plan plan;
  plan.add(reader, asked, asked.size());
  const std::int64_t longest = query::cycles_in_a_piece(asked.size());
  std::vector<Vector> results(asked.size());
  for (std::int64_t done = 0; done < period.cycles; done += longest) {
    const auto piece =
        fetch_(plan, {period.time_of(done), period.interval, std::min(longest, period.cycles - done)});
    if (!piece) {
      return fail("cannot read Trimtab's own gauges from Prometheus: {}", render::describe(piece.error()));
    }
    for (int step = 0; step < piece->cycles; ++step) {
      const rules::Answers answers = piece->answers(plan, reader, step);
      std::ranges::transform(asked, results.begin(),
                             [&](const rules::Query& query) { return series_in(*answers[query].value); });
      on_step(period.time_of(done + step), results);
    }
  }
  return {};
}

std::optional<WallTime> time_in_gauge(double seconds) {
  constexpr double latest = 1e11;
  if (seconds > 0 && seconds < latest) {
    return WallTime(std::chrono::round<Duration>(std::chrono::duration<double>(seconds)));
  }
  return std::nullopt;
}

}  // namespace trimtab::replay
