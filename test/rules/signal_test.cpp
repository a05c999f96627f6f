#include <cmath>

#include <gtest/gtest.h>

#include "test/support/scenario.h"

namespace trimtab::rules {
namespace {

using breaker::FaultKind;
using breaker::State;
using test::no_jumps;
using test::no_window;
using test::Scenario;
using test::steady;
using test::web_target;
using test::window_cycles;

constexpr const char* second_signal = "[[target.signal]]\nname = 'cpu'\nquery = 'cpu'\nper_replica = 1\n";

std::string with_signal(std::string_view signal_keys) {
  return fmt::format(R"([[target]]
name = "web"
current = "current"
ready = "ready"
max = 100
scale_down = {{ window = "0s", tolerance = 0 }}
signal = [{{ name = "load", query = "load", jump = false, {} }}])",
                     signal_keys);
}

TEST(PerPod, PadsSilentAndUnreadyPods) {
  struct Row {
    Replicas current;
    Replicas ready;
    double each_of_eight;
    Replicas wants;
  };
  for (const Row& row :
       {Row{10, 10, 0.5, 6}, {10, 10, 2.9, 24}, {18, 8, 3.9, 32}, {58, 8, 3.9, 58}, {58, 8, 0.15, 2}}) {
    Scenario scenario(with_signal("per_pod = true, per_replica = 1"));
    scenario.set("current", row.current).set("ready", row.ready).add_pods("load", 8, row.each_of_eight);
    EXPECT_EQ(scenario.cycle(), row.wants) << row.current << " at " << row.each_of_eight;
  }
  Scenario scenario(with_signal("per_pod = true, per_replica = 1"));
  EXPECT_EQ(
      scenario.set("current", 3).set("ready", 3).set("load", {{"", 19.1}, {"", 3.1}, {"", 7.1}}).cycle(), 30);
}

TEST(PerPod, LostAndBadSeriesOfLoadedPodsRemoveNothing) {
  for (const int reporting_nan : {0, 6}) {
    Scenario scenario(web_target(no_window) + "per_pod = true");
    scenario.set("current", 10).add_pods("load", 10, 100).cycle(window_cycles);
    scenario.empty("load").add_pods("load", 4, 100).add_pods("load", reporting_nan, NAN);
    EXPECT_EQ(scenario.follow(3 * window_cycles), 10);
    EXPECT_EQ(scenario.decision().reason(), Reason::missing_pods);
  }
}

TEST(PerPod, AReplicaMayHaveSeveralPods) {
  Scenario scenario(with_signal("per_pod = true, pods_per_replica = 2, per_replica = 10"));
  EXPECT_EQ(scenario.set("current", 5).set("ready", 5).add_pods("load", 10, 2).cycle(), 2);
  Scenario silent(with_signal("per_pod = true, pods_per_replica = 2, per_replica = 10"));
  EXPECT_EQ(silent.set("current", 5).set("ready", 5).add_pods("load", 6, 2).cycle(), 4);
}

TEST(Guard, OnUpKeepsASumFromLosingPods) {
  Scenario scenario = steady(
      10, web_target(no_window + std::string("guard = [{ name = 'scraped', query = 'up', below = 0.9 }]")));
  EXPECT_EQ(scenario.set("load", 400).set("up", 0.4).follow(3 * window_cycles), 10);
  EXPECT_EQ(scenario.decision().faults(), only(FaultKind::guard));
  EXPECT_EQ(scenario.set("up", 0.9).follow(3), 4);
}

TEST(Guard, PassesOnNoDataButNotOnAFailedQuery) {
  Scenario scenario = steady(10, web_target("guard = [{ name = 'errors', query = 'errors', above = 0.1 }]"));
  const auto faults_on = [](Scenario& changed) {
    changed.cycle();
    return changed.decision().faults();
  };
  EXPECT_EQ(faults_on(scenario), 0);
  EXPECT_EQ(faults_on(scenario.set("errors", NAN)), 0);
  EXPECT_EQ(faults_on(scenario.set("errors", 0.1)), 0);
  EXPECT_EQ(faults_on(scenario.set("errors", 0.11)), only(FaultKind::guard));
  EXPECT_EQ(faults_on(scenario.fail("errors")), only(FaultKind::unreachable));
}

TEST(Setpoint, ScalesTheReadyReplicasAndNeverFallsAtOrAboveIt) {
  struct Row {
    Replicas ready;
    double latency;
    Replicas desired;
  };
  for (const Row& row : {Row{10, 200, 20},
                         {2, 200, 10},
                         {2, 100, 10},
                         {0, 200, 10},
                         {10, 110, 10},
                         {10, 90, 10},
                         {10, 50, 5}}) {
    Scenario scenario(with_signal("setpoint = 100"));
    EXPECT_EQ(scenario.set("current", 10).set("ready", row.ready).set("load", row.latency).cycle(30),
              row.desired)
        << row.ready << " ready at " << row.latency;
  }
  Scenario unknown(with_signal("setpoint = 100"));
  EXPECT_EQ(unknown.set("current", 10).fail("ready").set("load", 10).cycle(30), 10);
}

TEST(Signals, WithOneDeadTheOtherCanOnlyRaise) {
  Scenario scenario = steady(10, web_target(no_window) + second_signal);
  EXPECT_EQ(scenario.decision().breaker, State::open);
  EXPECT_EQ(scenario.set("load", 1500).follow(), 15);
  EXPECT_EQ(scenario.set("load", 500).follow(3 * window_cycles), 15);
}

TEST(Signals, ASourceThatFailsEveryOtherCycleOpensTheBreaker) {
  Scenario scenario = steady(10);
  for (int round = 0; round < 3; ++round) {
    scenario.set("load", 1000).cycle();
    scenario.fail("load").cycle();
  }
  EXPECT_EQ(scenario.decision().breaker, State::open);
}

TEST(Signals, AnOptionalOneCountsOnceItHasHadASeries) {
  Scenario scenario = steady(10, web_target(no_window) + second_signal + "optional = true");
  EXPECT_EQ(scenario.set("load", 500).follow(), 5);
  EXPECT_EQ(scenario.set("cpu", 8).follow(), 8);
  EXPECT_EQ(scenario.empty("cpu").follow(5), 8);
  EXPECT_EQ(scenario.decision().breaker, State::open);
}

TEST(Signals, EmptyAndNanCanMeanIdleButAnOutageCannot) {
  const std::string targets = web_target(no_window) + "on_empty = 0\non_nan = 200";
  EXPECT_EQ(steady(10, targets).empty("load").follow(5), 1);
  EXPECT_EQ(steady(10, targets).set("load", NAN).follow(5), 2);
  EXPECT_EQ(steady(10, targets).fail("load").follow(5), 10);
}

TEST(Signals, AnOldSampleIsStaleEvenIfItsSeriesIsGone) {
  Scenario scenario(web_target(no_window) + "timestamp = 'newest'\nmax_age = '1m'\non_empty = 0");
  scenario.set("current", 10).set("load", 1000).set("newest", 12 * 3600).cycle(5);
  EXPECT_FALSE(scenario.decision().faulty());
  EXPECT_EQ(scenario.set("load", 500).cycle(), 10);
  EXPECT_EQ(scenario.decision().faults(), only(FaultKind::stale));
  EXPECT_EQ(scenario.empty("load").cycle(5), 10);
  EXPECT_EQ(scenario.decision().faults(), only(FaultKind::stale));
}

TEST(Fallback, AQueryStandsInFully) {
  Scenario scenario = steady(10, web_target(no_window) + "fallback = 'spare'");
  EXPECT_EQ(scenario.set("spare", 600).follow(), 10);
  EXPECT_EQ(scenario.fail("load").follow(), 6);
  EXPECT_TRUE(scenario.decision().signals[0].degraded());
  EXPECT_EQ(scenario.decision().breaker, State::closed);
  EXPECT_EQ(scenario.set("spare", NAN).follow(3), 6);
  EXPECT_EQ(scenario.decision().breaker, State::open);
}

TEST(Fallback, AValueCanOnlyRaise) {
  const std::string targets = web_target(no_window) + no_jumps + "fallback.value = 700";
  EXPECT_EQ(steady(10, targets).fail("load").follow(30), 10);
  EXPECT_EQ(steady(3, targets).fail("load").follow(), 7);
}

TEST(Fallback, AValueForALevelIsThePodsMean) {
  Scenario scenario(with_signal("per_pod = true, setpoint = 100, fallback.value = 200"));
  EXPECT_EQ(scenario.set("current", 10).set("ready", 10).add_pods("load", 10, 150).cycle(), 15);
  EXPECT_EQ(scenario.fail("load").cycle(), 20);
}

}  // namespace
}  // namespace trimtab::rules
