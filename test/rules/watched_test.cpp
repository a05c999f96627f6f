#include <gmock/gmock.h>

#include "test/support/watched_scenario.h"

namespace trimtab::test {
namespace {

using rules::Reason;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(WatchedLevel, IsNotMultipliedByPodsThatWereCountedLaterThanTheCycleBegan) {
  WatchedScenario scenario(4, R"(prometheus.scrape_interval = "15s"
[kubernetes]
[[target]]
workload = "Deployment/web"
max = 50
write = true
signal = [{ name = "load", query = "load", setpoint = 400, jump = false }]
)");
  scenario.set("load", 1000);
  EXPECT_EQ(scenario.run(), 10);
  EXPECT_EQ(scenario.run(2), 10);
  EXPECT_EQ(scenario.run(), 25) << "by now it was measured on the ten";
}

TEST(Annotations, ReplaceTheFilesBoundsAndGiveWayToSchedulesAndStates) {
  WatchedScenario scenario(5,
                           watched_target("write = true\nmin = 4\nstate.label = 'state'\nwhen.warm.min = 1\n"
                                          "schedule = [{ from = '13:00', to = '14:00', min = 2 }]"));
  const auto floor = [&] {
    scenario.run();
    return scenario.decision().bounds.min;
  };
  scenario.workload.labels = {{"state", "other"}};
  scenario.annotate({{"trimtab/min", " 3 "}});
  EXPECT_EQ(floor(), 3);
  scenario.at("1970-01-01T13:00:00+00:00");
  EXPECT_EQ(floor(), 2);
  scenario.workload.labels = {{"state", "warm"}};
  scenario.notice();
  EXPECT_EQ(floor(), 1);
}

TEST(Annotations, ABadOneIsReportedAndKeepsItsLastGoodValue) {
  WatchedScenario scenario(5);
  scenario.annotate({{"trimtab/per-replica.load", "50"}, {"trimtab/min", "7"}});
  for (const char* bad : {"", "0x10", "-1", "NaN", "inf", "1e999", "1,5", "5 pods"}) {
    scenario.annotate({{"trimtab/per-replica.load", bad}, {"trimtab/min", bad}, {"trimtab/paused", bad}});
    EXPECT_EQ(scenario.run(), 10) << bad;
    EXPECT_EQ(scenario.decision().bounds.min, 7) << bad;
    EXPECT_EQ(scenario.decision().annotation_problems().size(), 3) << bad;
  }
  scenario.annotate(
      {{"trimtab/mni", "1"}, {"trimtab/per-replica.cpu", "1"}, {"trimtab/min", "9"}, {"trimtab/max", "3"}});
  EXPECT_THAT(scenario.decision().annotations->problems,
              ElementsAre(HasSubstr("no such annotation"), HasSubstr(R"(no signal "cpu")"),
                          HasSubstr("above trimtab/max")));
  EXPECT_EQ(scenario.run(), 3);
}

TEST(Annotations, ANewPerReplicaCountsBeforeTheNextCycle) {
  WatchedScenario scenario(15);
  scenario.annotate({{"trimtab/paused", "true"}});
  scenario.scale(30, "kubectl");
  scenario.run(2 * window_cycles);
  EXPECT_EQ(scenario.annotate({{"trimtab/per-replica.load", "50"}}), 30);
}

TEST(Annotations, CanAllowZero) {
  WatchedScenario scenario(1, watched_target("write = true\nactivity = 'work'"));
  EXPECT_FALSE(scenario.decision().faulty()) << "`activity` is not read where zero is not allowed";
  scenario.annotate({{"trimtab/min", "0"}});
  scenario.set("load", 0).set("work", 0);
  EXPECT_EQ(scenario.run(window_cycles + 1), 0);
  scenario.set("work", 1);
  EXPECT_EQ(scenario.run(), 1);
}

TEST(Pause, FollowsTheCountUntilItsTime) {
  WatchedScenario scenario(15);
  scenario.at("2026-01-02T12:00:00+00:00");
  scenario.annotate({{"trimtab/paused", "2026-01-02T14:00:00+01:00"}});
  for (const Replicas count : {3, 0, 60}) {
    scenario.scale(count, "kubectl");
    EXPECT_EQ(scenario.run(window_cycles), count);
    EXPECT_EQ(scenario.decision().counts->desired, count);
    EXPECT_EQ(scenario.decision().reason(), Reason::paused);
  }
  scenario.at("2026-01-02T13:00:00+00:00");
  EXPECT_EQ(scenario.run(), 15);
}

TEST(Pause, OutlastsALostWatch) {
  WatchedScenario scenario(15);
  scenario.annotate({{"trimtab/paused", "True"}});
  scenario.engine().replace_workloads(scenario.part(),
                                      rules::WorkloadCache::unknown({FaultKind::unreachable, "gone"}),
                                      scenario.now().steady);
  scenario.set("load", 4000);
  EXPECT_EQ(scenario.cycle(), 15);
}

TEST(WorkloadCache, TheEndOfARolloutFreesTheFallAtOnce) {
  WatchedScenario scenario(10, watched_target("write = true\nscale_down.during_rollout = 'defer'"));
  scenario.workload.rolling_out = true;
  scenario.notice();
  scenario.set("load", 400);
  EXPECT_EQ(scenario.run(2 * window_cycles), 10);
  scenario.workload.rolling_out = false;
  EXPECT_EQ(scenario.notice(), 4);
}

TEST(WorkloadCache, AVersionThatIsZeroedAsItDrainsIsNotRestored) {
  WatchedScenario scenario(2, watched_target("write = true\nstate.temporal = true\nwhen.drained.max = 0"));
  scenario.workload.version_state = "Drained";
  EXPECT_EQ(scenario.scale(0, "manager"), 0);
  scenario.workload.version_state.reset();
  scenario.notice();
  EXPECT_EQ(scenario.run(), 0);
  EXPECT_TRUE(scenario.writes.empty());
}

TEST(WorkloadCache, AnotherWorkloadUnderTheSameNameHasNoPast) {
  WatchedScenario scenario(15);
  scenario.workload.object.name = "web-2";
  scenario.workload.replicas = 3;
  scenario.configure(watched_target("write = true\nname = 'web'", "web-2"));
  scenario.see();
  scenario.set("load", 300);
  EXPECT_EQ(scenario.run(), 3);
}

TEST(WorkloadCache, AFleetKeepsItsTargetsWhileTheWatchIsLostAndForForgetAfter) {
  Scenario scenario(
      "[kubernetes]\n[[target]]\nworkloads.kind = 'Deployment'\nmax = 9\nforget_after = '30s'\n"
      "signal = [{ name = 'load', query = 'load', per_replica = 1 }]");
  const auto see = [&](rules::WorkloadCache watched) {
    scenario.engine().replace_workloads(scenario.part(), std::move(watched), scenario.now().steady);
  };
  see({{{{"default", "web"},
         std::make_shared<const rules::WorkloadFacts>(rules::WorkloadFacts{.replicas = 3})}}});
  scenario.set("load", 3).cycle();
  see(rules::WorkloadCache::unknown({FaultKind::unreachable, "gone"}));
  EXPECT_EQ(scenario.cycle(100), 3);
  see({});
  EXPECT_EQ(scenario.cycle(2), 3);
  EXPECT_EQ(scenario.cycle(), -1);
}

}  // namespace
}  // namespace trimtab::test
