#include "replay/model/simulation.h"

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "replay/model/recorded_load.h"
#include "replay/trace/history_trace.h"
#include "replay/trace/table_trace.h"
#include "test/support/scenario.h"

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

constexpr WallTime noon(12h);

rules::Rules web(std::string_view keys = test::no_window) {
  return test::Scenario(test::web_target(keys) + test::no_jumps).configured();
}

std::vector<Replicas> desired_counts(Trace& trace, rules::Rules rules, const Period& period,
                                     MakeModel make_model = RecordedLoad::maker({})) {
  std::vector<Replicas> counts;
  const auto played = simulate(
      trace,
      {.rules = std::move(rules),
       .period = period,
       .models = {std::move(make_model)},
       .on_outcome = [&](const Outcome& outcome) { counts.push_back(outcome.decision.counts->desired); },
       .on_cycle = [](WallTime, std::span<const TargetId>) { return true; }});
  return played ? counts : throw std::invalid_argument(played.error().message);
}

TableTrace rising_load() {
  return {{{"load", {{{.runs = {{noon, 400.0, 200, 10}}, .step = 15s}}}}}, web(), Origin::recorded};
}

TEST(Simulation, OneTraceServesCopiesOfARuleWithOtherSettings) {
  TableTrace trace = rising_load();
  rules::NamedTarget halved = *trace.rules()[0].as<rules::NamedTarget>();
  halved.policy.signals[0].goal = 200;
  EXPECT_THAT(desired_counts(trace, trace.rules(), {noon, 15s, 3}), ElementsAre(4, 6, 8));
  EXPECT_THAT(desired_counts(trace, {rules::make_rule(halved)}, {noon, 15s, 3}), ElementsAre(2, 3, 4));
}

/// Each replica adds 50 to the load.
class Wasteful : public RecordedLoad {
 public:
  Wasteful() : RecordedLoad({}) {}

  rules::Observation observe(const Recorded& recorded) override {
    rules::Observation observation = RecordedLoad::observe(recorded);
    Verdict& load = observation.signals[0].measured.verdict;
    load = *load + (50 * replicas()->count());
    return observation;
  }
};

TEST(Simulation, AModelsReadingsCanAnswerToTheDecisions) {
  TableTrace trace = rising_load();
  EXPECT_THAT(
      desired_counts(trace, trace.rules(), {noon, 15s, 3}, [] { return std::make_unique<Wasteful>(); }),
      ElementsAre(6, 9, 13));
}

/// A history in which `current` is 4, and `load` is 400 at noon and rises by 100 a cycle.
class History : public testing::Test {
 protected:
  tl::expected<query::HistoryPiece, Fault> fetch(const query::Plan& plan, const Period& period) {
    asked.push_back(period.cycles);
    if (period.cycles > most_cycles) {
      return make_fault(FaultKind::query_error, "too many samples");
    }
    query::HistoryPiece piece{moment_at(period.first), period.interval, static_cast<int>(period.cycles)};
    for (query::RequestId id = 0; id < plan.id_limit(); ++id) {
      query::RangeAnswers range{.series = series};
      for (int cycle = 0; cycle < piece.cycles; ++cycle) {
        const auto load = static_cast<double>(400 + (100 * ((period.time_of(cycle) - noon) / 15s)));
        range.steps.emplace_back().emplace_back(plan.request(id).promql == "load" ? load : 4);
      }
      piece.ranges[id] = std::make_shared<const query::RangeAnswers>(std::move(range));
    }
    return piece;
  }

  std::int64_t most_cycles = 1024;
  std::size_t series = 1;
  std::vector<std::int64_t> asked;
  HistoryTrace trace{web(), {}, std::bind_front(&History::fetch, this)};
};

TEST_F(History, IsFetchedOnceInGrowingPieces) {
  const std::vector<Replicas> played = desired_counts(trace, web(), {noon, 15s, 30});
  EXPECT_THAT(asked, ElementsAre(1, 4, 16, 9));
  EXPECT_EQ(played.back(), 33);
  EXPECT_EQ(desired_counts(trace, web(), {noon, 15s, 30}), played);
  EXPECT_THAT(desired_counts(trace, web(), {noon + 45s, 15s, 3}), ElementsAre(7, 8, 9));
  EXPECT_EQ(asked.size(), 4);
}

TEST_F(History, PiecesShrinkWhenOneIsRefusedAndStaySmall) {
  most_cycles = 10;
  EXPECT_EQ(desired_counts(trace, web(), {noon, 15s, 21}).back(), 24);
  EXPECT_THAT(asked, ElementsAre(1, 4, 16, 4, 4, 4, 4));
}

TEST_F(History, KeepsNoMoreThanItsLimit) {
  series = HistoryTrace::most_kept / 4;
  desired_counts(trace, web(), {noon, 15s, 5});
  asked.clear();
  desired_counts(trace, web(), {noon, 15s, 5});
  EXPECT_THAT(asked, ElementsAre(1, 1, 1));
}

}  // namespace
}  // namespace trimtab::replay
