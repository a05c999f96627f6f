#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "replay/model/workload.h"
#include "test/support/scenario.h"

namespace trimtab::test {
namespace {

using namespace std::chrono_literals;

/// Pods without noise, which queue beyond `limit` tokens a second, though their cache is then a tenth full. A
/// request has 1,000 tokens, and gives up after a minute.
class LimitedPods {
 public:
  LimitedPods(Replicas count, double tokens) : load(tokens), workload_(count, 5min) {}

  /// Gives the lowest and the highest count.
  std::pair<Replicas, Replicas> run(Duration length) {
    std::vector<Replicas> counts;
    for (auto cycle = length / 15s; cycle > 0; --cycle) {
      scenario.set(scenario.configured()[0].policy()->signals[0].query.promql, series());
      scenario.set("current", workload_.count())
          .set("ready", ready_reads.value_or(workload_.ready()))
          .set("gateway", 0);
      workload_.scale(counts.emplace_back(scenario.cycle()), scenario.now().steady);
    }
    const auto [lowest, highest] = std::ranges::minmax(counts);
    return {lowest, highest};
  }

  rules::ReplicaCapacity capacity() const { return *scenario.decision().learned()->capacity; }

  Scenario scenario{R"([[pool]]
name = "model"
saturation = { engine = "vllm", gateway_queue = "gateway" }
variant = [{ name = "web", max = 99, current = "current", ready = "ready" }])"};
  double load;
  double limit = 1000;
  /// What the counters claim, and `ready`.
  std::optional<double> misread;
  std::optional<Replicas> ready_reads;

 private:
  std::vector<Scenario::Series> series() {
    const double ready = workload_.ready();
    const double served = std::min(limit * ready, load + (waiting_ * 1000 / 15));
    waiting_ = std::clamp(waiting_ + ((load - served) / 1000 * 15), 0.0, load / 1000 * 60);
    std::vector<Scenario::Series> all;
    for (Replicas pod = 0; pod < workload_.ready(); ++pod) {
      const double each = served / ready;
      for (const auto& [reading, value] : {std::pair("kv", 0.1 * each / limit),
                                           {"waiting", waiting_ / ready},
                                           {"prompt", misread.value_or(each)},
                                           {"running", 10},
                                           {"finished", each / 1000}}) {
        all.push_back({"", value, {{"pod", std::to_string(pod)}, {"trimtab_reading", reading}}});
      }
    }
    return all;
  }

  replay::Workload workload_;
  double waiting_ = 0;
};

TEST(LearnedCapacity, AScaleDownThatHurtIsNotRepeated) {
  LimitedPods pods(20, 9000);
  EXPECT_LT(pods.run(90min).first, 9) << "the cache cannot tell this limit";
  EXPECT_NEAR(pods.capacity().tokens, 1000, 1);
  EXPECT_NEAR(pods.capacity().confidence, 1, 0.05);
  EXPECT_THAT(pods.run(6h), testing::Pair(10, testing::Le(11)));
}

TEST(LearnedCapacity, AScaleDownGoesNoFurtherThanHalfAsMuchAgainAsWasSeen) {
  LimitedPods pods(30, 3000);
  EXPECT_EQ(pods.run(9min).first, 20);
}

TEST(LearnedCapacity, OverloadIsCountedOnceThoughItsQueueGrowsAndThenStandsStill) {
  LimitedPods pods(4, 12'000);
  EXPECT_THAT(pods.run(5min).second, testing::AllOf(testing::Ge(13), testing::Le(18)));
  EXPECT_LE(pods.run(1h).second, 18);
  EXPECT_THAT(pods.run(1h), testing::Pair(testing::Ge(13), testing::Le(14)));
}

TEST(LearnedCapacity, ACounterThatMisreadsOnceTeachesNothing) {
  LimitedPods pods(4, 12'000);
  pods.run(2h);
  const auto before = pods.run(1min);
  pods.misread = 1e9;
  EXPECT_EQ(pods.run(1min), before);
  pods.misread.reset();
  EXPECT_EQ(pods.run(1h), before);
  EXPECT_NEAR(pods.capacity().tokens, 1000, 1);
}

TEST(LearnedCapacity, CountersThatStopOrGoRemoveNoReplica) {
  for (const double claim : {0.0, std::nan("")}) {
    LimitedPods pods(4, 12'000);
    pods.run(2h);
    const Replicas before = pods.run(1min).first;
    pods.misread = claim;
    EXPECT_EQ(pods.run(2h).first, before) << claim;
  }
}

TEST(LearnedCapacity, APoolWithoutAReadyPodIsNotIdle) {
  LimitedPods pods(4, 12'000);
  pods.run(2h);
  const auto before = pods.run(1min);
  pods.ready_reads = 0;
  EXPECT_EQ(pods.run(30min), before);
}

TEST(LearnedCapacity, AWarmStartRelearnsItAndMovesNoCount) {
  LimitedPods pods(4, 12'000);
  pods.run(35min);
  pods.scenario.restart(Scenario::Past::readable);
  const Replicas before = pods.run(15s).first;
  EXPECT_NEAR(pods.capacity().tokens, 1000, 1);
  EXPECT_EQ(pods.scenario.decision().counts->current, before);
  EXPECT_EQ(pods.scenario.decision().learned()->startup, 5min + 15s);
}

}  // namespace
}  // namespace trimtab::test
