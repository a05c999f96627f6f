#include <gtest/gtest.h>

#include "test/support/scenario.h"

namespace trimtab::rules {
namespace {

using test::no_window;
using test::Scenario;
using test::steady;
using test::web_target;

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

TEST(PerPod, AReplicaMayHaveSeveralPods) {
  Scenario scenario(with_signal("per_pod = true, pods_per_replica = 2, per_replica = 10"));
  EXPECT_EQ(scenario.set("current", 5).set("ready", 5).add_pods("load", 10, 2).cycle(), 2);
  Scenario silent(with_signal("per_pod = true, pods_per_replica = 2, per_replica = 10"));
  EXPECT_EQ(silent.set("current", 5).set("ready", 5).add_pods("load", 6, 2).cycle(), 4);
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

TEST(Fallback, AQueryThatStandsInShowsAsDegraded) {
  Scenario scenario = steady(10, web_target(no_window) + "fallback = 'spare'");
  scenario.set("spare", 600).cycle();
  EXPECT_FALSE(scenario.decision().signals[0].degraded());
  scenario.fail("load").cycle();
  EXPECT_TRUE(scenario.decision().signals[0].degraded());
}

TEST(Fallback, AValueForALevelIsThePodsMean) {
  Scenario scenario(with_signal("per_pod = true, setpoint = 100, fallback.value = 200"));
  EXPECT_EQ(scenario.set("current", 10).set("ready", 10).add_pods("load", 10, 150).cycle(), 15);
  EXPECT_EQ(scenario.fail("load").cycle(), 20);
}

}  // namespace
}  // namespace trimtab::rules
