#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "replay/llm/vllm_service.h"
#include "replay/model/simulation.h"
#include "replay/reacting.h"
#include "replay/trace/table_trace.h"
#include "test/support/scenario.h"

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;

TEST(VllmModel, CacheUseIsFarFromLinearInTheLoad) {
  for (const auto& [load, kv] : {std::pair(4.0, 0.21), {5.0, 0.36}, {6.0, 0.61}}) {
    VllmService service({});
    service.set_ready(0, 5, 1);
    double sum = 0;
    for (int second = 1; second <= 3600; ++second) {
      service.run_until(second * 1s, 5 * load);
      sum += service.pods().front().replica.metrics().kv;
    }
    EXPECT_NEAR(sum / 3600, kv, 0.1 * kv) << load;
  }
}

TEST(VllmModel, WhatIsNotServedGivesUp) {
  VllmService service({});
  service.set_ready(0, 1, 1);
  service.run_until(5min, 13);
  service.take_outcomes();
  service.run_until(15min, 13);
  const Requests requests = service.take_outcomes();
  EXPECT_NEAR(requests.all, 13 * 600, 300);
  EXPECT_NEAR((requests.all - requests.given_up) / 600, 7, 1)
      << "a little over 6.5, since short prompts fit sooner";
  EXPECT_EQ(requests.slow, requests.all);
}

/// A pool under 30 requests a second, for which five replicas of the usual speed are the fewest that do.
struct SimulatedPool {
  std::string keys = "saturation.engine = 'vllm'\nvariant = [{ workload = 'Deployment/a', max = 50 }]";
  Replicas start = 2;
  Duration startup = 5min;
  VllmReaction model;
  Duration scored_from = 20min;

  struct Figures {
    double slow = 0;
    double mean_count = 0;
    int late_changes = 0;
    std::vector<Replicas> last;
  };

  Figures play() const {
    const test::Scenario configuration("[kubernetes]\n[[pool]]\nname = 'model'\n" + keys);
    const rules::Rules rules = fit_rules(configuration.configured(), model).value();
    Table table{{std::string(offered_load), {{Series()}}}};
    table.begin()->second.series.front().runs.push_back({WallTime(24h), 30.0});
    for (const std::string& name : columns_given_by(model, rules)) {
      table[name] = {};
    }
    TableTrace trace(table, rules, Origin::given);
    Figures figures;
    Requests requests;
    const auto score = [&](const Outcome& outcome) {
      const Duration time = outcome.decision.time.wall - WallTime(24h);
      if (!outcome.decision.is_pool() || time < scored_from) {
        return;
      }
      std::vector<Replicas> counts;
      for (const Outcome& variant : outcome.variants) {
        figures.mean_count +=
            counts.emplace_back(variant.workload->count()) * 15 / to_seconds(2h - scored_from);
      }
      figures.late_changes += time > 1h && counts != figures.last ? 1 : 0;
      figures.last = counts;
      requests.add(outcome.requests);
    };
    EXPECT_TRUE(simulate(trace, {.rules = trace.rules(),
                                 .period = {WallTime(24h), 15s, 2h / 15s},
                                 .models = make_models({start, startup}, model),
                                 .on_outcome = score,
                                 .on_cycle = [](auto&&...) { return true; }}));
    figures.slow = requests.slow / requests.all;
    return figures;
  }
};

TEST(LlmPool, SettlesWithoutABenchmark) {
  struct Case {
    SimulatedPool pool;
    Replicas fixed = 5;
  };
  for (const auto& [pool, fixed] : {Case{},
                                    {{.start = 10}},
                                    {{.start = 5, .model = {.speeds = {{"a", 0.5}}}}, 10},
                                    {{.start = 6, .model = {.speeds = {{"a", 2}}}}, 3},
                                    {{.startup = 10min}},
                                    {{.model = {.scrape_interval = 1min}}}}) {
    const auto figures = pool.play();
    EXPECT_LE(figures.slow, 0.02) << pool.start;
    EXPECT_LE(figures.mean_count, 1.3 * fixed) << pool.start;
    EXPECT_LE(figures.late_changes, 2) << pool.start;
  }
}

TEST(LlmPool, FollowsAnswersThatBecomeThreeTimesAsLong) {
  const auto figures =
      SimulatedPool{.model = {.change = {{1h, {.answer = 633}}}}, .scored_from = 70min}.play();
  EXPECT_LE(figures.slow, 0.02);
  EXPECT_THAT(figures.last, testing::ElementsAre(testing::AllOf(testing::Ge(10), testing::Le(14))));
}

TEST(LlmPool, LimitsThatAreSetBoundTheLoadOnAReplica) {
  const auto figures = SimulatedPool{R"(saturation = { engine = "vllm", kv_limit = 0.3, kv_spare = 0.1 }
variant = [{ workload = "Deployment/a", max = 50 }])"}
                           .play();
  EXPECT_THAT(figures.last, testing::ElementsAre(testing::AllOf(testing::Ge(8), testing::Le(10))))
      << "a fifth of the cache is in use at 3.9 requests a second";
}

TEST(LlmPool, LearnsWhichVariantIsTheCheaperForWhatItCarries) {
  const auto figures = SimulatedPool{.keys = R"(saturation.engine = "vllm"
variant = [{ workload = "Deployment/a", max = 50 }, { workload = "Deployment/b", max = 50, cost = 1.5 }])",
                                     .start = 4,
                                     .model = {.speeds = {{"b", 3}}},
                                     .scored_from = 5min}
                           .play();
  EXPECT_THAT(figures.last, testing::ElementsAre(1, 2));
  EXPECT_LE(figures.slow, 0.02);
}

TEST(LlmPool, NoReplicaGoesForOneOfAVariantThatIsYetToShowWhatItCarries) {
  const auto figures = SimulatedPool{.keys = R"(saturation.engine = "vllm"
variant = [{ workload = "Deployment/a", min = 0, max = 50, cost = 10 }, { workload = "Deployment/b", min = 0, max = 50 }])",
                                     .start = 6,
                                     .model = {.speeds = {{"b", 0.33}}},
                                     .scored_from = 0min}
                           .play();
  EXPECT_THAT(figures.last, testing::ElementsAre(0, testing::AllOf(testing::Ge(14), testing::Le(19))));
  EXPECT_LE(figures.slow, 0.02);
}

}  // namespace
}  // namespace trimtab::replay
