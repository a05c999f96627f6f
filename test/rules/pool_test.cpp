#include <deque>
#include <random>

#include <gmock/gmock.h>

#include "replay/model/workload.h"
#include "test/support/scenario.h"

namespace trimtab::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

constexpr std::size_t cheap = 0;
constexpr std::size_t dear = 1;

/// A pool of two watched variants that it writes. The dear one carries twice as much, at three times the
/// cost.
class Site : public Scenario {
 public:
  Site(Replicas cheap_count, Replicas dear_count, const std::string& keys = "", Duration startup = 30s)
      : Scenario(fmt::format(R"([kubernetes]
[defaults]
min = 0
max = 40
write = true
[[pool]]
name = "model"
signal = [{{ name = "load", query = "load", per_replica = 100, jump = false }}]
variant = [{{ workload = "Deployment/cheap" }}, {{ workload = "Deployment/dear", cost = 3, capacity = 2 }}]
{})",
                             keys)),
        workloads_{{{cheap_count, startup}, {dear_count, startup}}} {
    engine().set_leadership({rules::Leadership::Role::leader}, now().steady);
    show();
    set("load", (cheap_count + (2 * dear_count)) * 100);
  }

  /// Returns the counts.
  std::array<Replicas, 2> run(int cycles = 1) {
    for (int done = 0; done < cycles; ++done) {
      cycle();
      carry_out(report().writes);
      for (const std::size_t index : {cheap, dear}) {
        if (!stuck.at(index)) {
          workloads_.at(index).advance(now().steady + 15s);
        }
      }
      show();
      lowest_ready = std::min(lowest_ready, ready());
    }
    return {workloads_[cheap].count(), workloads_[dear].count()};
  }

  void scale(std::size_t index, Replicas count) {
    workloads_.at(index).scale(count, now().steady);
    managers_.at(index) = "kubectl";
    show();
  }

  Replicas ready() const { return workloads_[cheap].ready() + (2 * workloads_[dear].ready()); }

  std::array<bool, 2> stuck{};
  std::array<bool, 2> refused{};
  Replicas lowest_ready = most_replicas;
  std::vector<std::pair<std::size_t, Replicas>> written;

 private:
  /// For one that is stuck, time stands still.
  Instant time_of(std::size_t index) const { return stuck.at(index) ? Instant() : now().steady; }

  void show() {
    for (const std::size_t index : {cheap, dear}) {
      const std::string name = index == cheap ? "cheap" : "dear";
      const rules::WorkloadFacts facts{.object = {.name = name},
                                       .replicas = workloads_.at(index).count(),
                                       .ready = workloads_.at(index).ready(),
                                       .manager = managers_.at(index)};
      carry_out(
          engine()
              .replace_workloads(part(index),
                                 {{{{"default", name}, std::make_shared<const rules::WorkloadFacts>(facts)}}},
                                 now().steady)
              .writes);
    }
  }

  void carry_out(const std::vector<rules::WriteOrder>& orders) {
    using Outcome = rules::WriteResult::Outcome;
    for (const rules::WriteOrder& order : orders) {
      const std::size_t index = order.target.name == "cheap" ? cheap : dear;
      if (!refused.at(index)) {
        workloads_.at(index).scale(order.count, time_of(index));
        managers_.at(index) = "trimtab";
        written.emplace_back(index, order.count);
      }
      engine().end_write(order.target, {refused.at(index) ? Outcome::failed : Outcome::written},
                         now().steady);
    }
  }

  std::array<replay::Workload, 2> workloads_;
  std::array<std::string, 2> managers_;
};

TEST(Pool, AStuckVariantPassesItsShareOnAndGetsItBack) {
  Site site(4, 0);
  site.run(window_cycles);
  site.stuck[cheap] = true;
  site.set("load", 1000);
  EXPECT_THAT(site.run(41), ElementsAre(10, 0));
  EXPECT_THAT(site.run(), ElementsAre(10, 3));
  EXPECT_EQ(site.decision("dear").reason(), rules::Reason::standing_in);
  EXPECT_EQ(site.decision("cheap").unobtainable(), 6);
  site.set("load", 1400);
  EXPECT_THAT(site.run(100), ElementsAre(14, 5));
  site.stuck[cheap] = false;
  site.lowest_ready = site.ready();
  EXPECT_THAT(site.run(3), ElementsAre(14, 0));
  EXPECT_EQ(site.lowest_ready, 14);
}

TEST(Pool, ReplicasThatStartSlowlyOneAfterAnotherAreNotStuck) {
  Site site(4, 0, "", 9min);
  for (int replicas = 5; replicas < 20; ++replicas) {
    site.set("load", replicas * 100);
    EXPECT_THAT(site.run(8), ElementsAre(replicas, 0));
  }
}

TEST(Pool, ASwapThatCannotBeginRemovesNothing) {
  Site site(0, 5);
  site.refused[cheap] = true;
  EXPECT_THAT(site.run(3 * window_cycles), ElementsAre(0, 5));
  site.refused[cheap] = false;
  EXPECT_THAT(site.run(5), ElementsAre(10, 0));
  EXPECT_EQ(site.lowest_ready, 10);
}

TEST(Pool, ARefusedPartSpendsNoBudget) {
  Site site(10, 0, "scale_up = { replicas = 4, period = '1h' }");
  site.run(window_cycles);
  site.refused = {true, true};
  site.set("load", 3000);
  site.run(window_cycles);
  site.refused[cheap] = false;
  EXPECT_THAT(site.run(window_cycles), ElementsAre(14, 0));
  EXPECT_THAT(site.written, ElementsAre(std::pair(cheap, 14)));
}

TEST(Pool, ARefusedRiseHoldsNoWindow) {
  Site site(10, 0);
  site.run(window_cycles);
  site.refused = {true, true};
  site.set("load", 3000);
  site.run(5);
  site.set("load", 1000);
  site.refused = {};
  EXPECT_THAT(site.run(5), ElementsAre(10, 0));
}

TEST(Pool, TheRetryOfAPartialMoveAddsOnlyWhatIsMissing) {
  Site site(38, 0);
  site.run(window_cycles);
  site.refused[dear] = true;
  site.set("load", 4600);
  EXPECT_THAT(site.run(5), ElementsAre(40, 0));
  EXPECT_EQ(site.snapshot()->pools.front()->counts->current, 40);
  site.refused[dear] = false;
  site.run(5);
  EXPECT_THAT(site.written, ElementsAre(std::pair(cheap, 40), std::pair(dear, 3)));
}

TEST(Pool, AnotherVariantMakesUpForARefusedRise) {
  Site site(10, 0);
  site.run(window_cycles);
  site.refused[cheap] = true;
  site.set("load", 2000);
  EXPECT_THAT(site.run(2), ElementsAre(10, 0));
  EXPECT_THAT(site.run(), ElementsAre(10, 5));
  site.run(5);
  site.refused[cheap] = false;
  site.lowest_ready = site.ready();
  EXPECT_THAT(site.run(5), ElementsAre(20, 0));
  EXPECT_EQ(site.lowest_ready, 20);
}

TEST(Pool, AnOperatorsRaiseOfOneVariantRemovesNothingFromAnother) {
  Site site(10, 0);
  site.run(window_cycles);
  site.scale(dear, 6);
  EXPECT_THAT(site.run(window_cycles), ElementsAre(10, 6));
  EXPECT_THAT(site.run(2), ElementsAre(10, 0));
  site.scale(cheap, 1);
  EXPECT_THAT(site.run(), ElementsAre(10, 0));
}

TEST(Pool, WhateverGoesWrongNoDecisionLeavesTooLittleReadyOrRemovesOnBadData) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    std::mt19937 random(seed);
    const auto one_in = [&](unsigned odds) { return random() % odds == 0; };
    Site site(static_cast<Replicas>(random() % 10), static_cast<Replicas>(random() % 10),
              "pending_timeout = '1m'\nscale_down = { window = '1m', tolerance = 0 }");
    Replicas demand = site.ready();
    std::array<Replicas, 2> counts = site.run();
    for (int cycle = 0; cycle < 150; ++cycle) {
      demand = one_in(10) ? 1 + static_cast<Replicas>(random() % 50) : demand;
      for (bool* trouble :
           {&site.stuck[cheap], &site.stuck[dear], &site.refused[cheap], &site.refused[dear]}) {
        *trouble = *trouble ? !one_in(12) : one_in(40);
      }
      const bool is_bad = one_in(25);
      site.set("load", is_bad ? NAN : demand * 100.0);
      const Replicas ready = site.ready();
      const std::array<Replicas, 2> before = std::exchange(counts, site.run());
      ASSERT_GE(site.ready(), std::min(ready, demand)) << seed << ' ' << cycle;
      ASSERT_TRUE(!is_bad || (counts[cheap] >= before[cheap] && counts[dear] >= before[dear]))
          << seed << ' ' << cycle;
    }
    site.stuck = site.refused = {};
    site.set("load", demand * 100);
    counts = site.run(40);
    ASSERT_THAT(site.ready() - demand, testing::AnyOf(0, 1)) << seed;
  }
}

/// Clients keep so many requests open. A pod's cache is full at 40 of them, and the rest wait.
TEST(Pool, ADoublingOfLoadOnReplicasThatTakeFiveMinutesEndsWithoutOvershoot) {
  for (const Replicas start : {1, 2, 4, 7, 13}) {
    Scenario scenario(R"([[pool]]
name = "model"
saturation.engine = "vllm"
variant = [{ name = "web", max = 99, current = "current", ready = "ready" }])");
    const std::string promql = scenario.configured()[0].policy()->signals[0].query.promql;
    replay::Workload workload(start, 5min);
    std::deque<double> recent;
    Replicas highest = 0;
    for (int cycle = 0; cycle < 160; ++cycle) {
      const double each = 27.0 * start * (cycle < 2 * window_cycles ? 1 : 2) / workload.ready();
      recent.push_front(each);
      recent.resize(4, each);
      std::vector<Scenario::Series> series;
      for (Replicas pod = 0; pod < workload.ready(); ++pod) {
        const double peak = pod < start ? *std::ranges::max_element(recent) : each;
        for (const auto& [reading, value] : {std::pair("kv", std::min(each / 40, 1.0)),
                                             {"kv_peak", std::min(peak / 40, 1.0)},
                                             {"waiting", std::max(each - 40, 0.0)},
                                             {"waiting_peak", std::max(peak - 40, 0.0)},
                                             {"running", std::min(each, 40.0)}}) {
          series.push_back({"", value, {{"pod", std::to_string(pod)}, {"trimtab_reading", reading}}});
        }
      }
      workload.scale(scenario.set(promql, series)
                         .set("current", workload.count())
                         .set("ready", workload.ready())
                         .cycle(),
                     scenario.now().steady);
      highest = std::max(highest, workload.count());
    }
    const auto right = static_cast<Replicas>(std::ceil(2 * 27.0 * start / 28));
    EXPECT_THAT((std::array{highest, workload.ready()}), ElementsAre(right, right)) << start;
  }
}

TEST(Pool, ARestartKeepsItsWindow) {
  Scenario scenario(R"([[pool]]
name = "model"
signal = [{ name = "load", query = "load", per_replica = 100, jump = false }]
variant = [{ name = "web", max = 99, current = "current", capacity = 1.5 }])");
  scenario.set("current", 10).set("load", 1500).follow(2 * window_cycles);
  scenario.set("load", 300).follow(window_cycles / 2);
  scenario.restart(Scenario::Past::readable);
  EXPECT_EQ(scenario.follow((window_cycles / 2) - 1), 10);
  EXPECT_EQ(scenario.follow(), 2);
}

std::string queried_pool(std::string_view keys = "", std::string_view more_variants = "") {
  return fmt::format(R"([[pool]]
name = "model"
signal = [{{ name = "load", query = "load", per_replica = 100, jump = false }}]
variant = [{{ name = "web", min = 0, max = 99, current = "current", ready = "ready" }}, {}]
{}
)",
                     more_variants, keys);
}

constexpr const char* second =
    R"({ name = "b", min = 0, max = 99, cost = 3, capacity = 2, current = "b", ready = "b" })";

TEST(Pool, ARestartWhileReplicasStandInAddsNone) {
  for (const auto past : {Scenario::Past::readable, Scenario::Past::lost}) {
    Scenario scenario(
        queried_pool("pending_timeout = '1m'\nscale_down = { replicas = 1, period = '5m' }", second));
    scenario.set("current", 6).set("ready", 0).set("b", 0).set("load", 600).cycle(10);
    scenario.set("b", 3).cycle(2);
    scenario.restart(past);
    for (int cycle = 0; cycle < 3 * window_cycles; ++cycle) {
      ASSERT_EQ(scenario.cycle(), 6) << cycle;
      ASSERT_EQ(scenario.decision("b").counts->desired, 3) << cycle;
    }
  }
}

TEST(Pool, AVariantThatHasGoneIsMadeUpFor) {
  Site site(6, 0);
  site.run(window_cycles);
  site.engine().replace_workloads(site.part(0), {}, site.now().steady);
  site.cycle();
  EXPECT_EQ(site.decision("dear").counts->desired, 3);
}

TEST(Pool, AReloadThatMovesAWorkloadInOrOutRemovesNothingForAWindow) {
  Scenario scenario(queried_pool());
  scenario.set("current", 10).set("ready", 10).set("b", 6).set("load", 1000).cycle(2 * window_cycles);
  scenario.configure(queried_pool("", second));
  scenario.cycle(window_cycles);
  EXPECT_EQ(scenario.decision("b").counts->desired, 6);
  scenario.cycle();
  EXPECT_EQ(scenario.decision("b").counts->desired, 0);
  scenario.set("load", 200).cycle();
  scenario.configure(web_target() + no_jumps);
  EXPECT_EQ(scenario.cycle(window_cycles), 10);
}

TEST(AtLeast, FollowsAFleetsTargetAndHoldsWhileThatHasNoDecision) {
  Scenario scenario(web_target("at_least = { of = 'decode', ratio = 0.5 }\nscale_down.window = '0s'") +
                    fleet("", "replicas"));
  scenario.set("current", 4).set("load", {{"", 100}});
  EXPECT_EQ(scenario.follow(3), 4);
  scenario.set("replicas", {{"decode", 13}});
  EXPECT_EQ(scenario.follow(), 7);
  EXPECT_EQ(scenario.decision().reason(), rules::Reason::at_least);
}

TEST(Pool, ReadyCountsThatAddUpToMoreThanACountCanBeAreNoOverflow) {
  Scenario scenario(R"([[pool]]
name = "model"
signal = [{ name = "load", query = "load", per_replica = 100, per_pod = true }]
variant = [{ name = "a", current = "count", ready = "ready", max = 9 },
           { name = "b", current = "count", ready = "ready", max = 9 }]
scale_down.window = "0s")");
  scenario.set("count", 4)
      .set("ready", std::numeric_limits<Replicas>::max())
      .empty("load")
      .add_pods("load", 8, 10)
      .cycle();
  // Nearly all of those pods are silent, which is no ground for a scale-down.
  const rules::Decision& pool = *scenario.snapshot()->pools.at(0);
  EXPECT_EQ(pool.counts->desired, 8);
  EXPECT_EQ(pool.reason(), rules::Reason::missing_pods);
}

}  // namespace
}  // namespace trimtab::test
