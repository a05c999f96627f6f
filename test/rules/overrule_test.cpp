#include <gmock/gmock.h>

#include "test/support/watched_scenario.h"

namespace trimtab::test {
namespace {

using namespace std::chrono_literals;
using rules::Reason;
using testing::IsEmpty;

void freeze(const Scenario& scenario, Duration length, const std::string& name_space = "") {
  scenario.engine().set_freezes({{{name_space, scenario.now().wall + length}}});
}

TEST(Pin, ActsAtOnceBeatsBoundsAndBadDataAndEndsThroughTheWindow) {
  WatchedScenario scenario(
      5, watched_target("write = true\nscale_up.replicas = 1\nschedule = [{ min = 4, max = 8 }]"));
  EXPECT_EQ(scenario.annotate({{"trimtab/pin", "2"}}), 2);
  scenario.fail("load");
  EXPECT_EQ(scenario.annotate({{"trimtab/pin", "40"}}), 40);
  EXPECT_EQ(scenario.run(5), 40);
  EXPECT_EQ(scenario.decision().reason(), Reason::pinned);

  WatchedScenario ending(5);
  ending.annotate(
      {{"trimtab/pin", "40"}, {"trimtab/pin-until", format_rfc3339(ending.now().wall + 10min + 1s)}});
  EXPECT_EQ(ending.run(2 * window_cycles), 40);
  EXPECT_EQ(ending.run(window_cycles - 1), 40);
  EXPECT_EQ(ending.decision().reason(), Reason::scale_down_window);
  EXPECT_EQ(ending.run(), 5);
}

TEST(Pin, IsNeverAboveTheConfiguredMaximumAndOutlastsARestart) {
  WatchedScenario scenario(5);
  EXPECT_LE(scenario.annotate({{"trimtab/pin", "51"}}), 50);
  EXPECT_FALSE(scenario.decision().annotation_problems().empty());
  EXPECT_EQ(scenario.annotate({{"trimtab/pin", "0"}}), 0);
  scenario.restart(Scenario::Past::readable);
  scenario.see();
  scenario.lead(rules::Leadership::Role::leader);
  EXPECT_EQ(scenario.run(3), 0);
  scenario.annotate({});
  EXPECT_EQ(scenario.run(), 5);
}

TEST(Pin, ThatHasEndedOnOneObjectLeavesThatOfTheOtherInForce) {
  const Labels ended{{"trimtab/pin", "9"}, {"trimtab/pin-until", "1970-01-01T01:00:00Z"}};
  const Labels lasting{{"trimtab/pin", "12"}};
  for (const auto& [workloads, autoscalers] : {std::pair(ended, lasting), {lasting, ended}}) {
    const rules::ScalingPolicy policy{.annotations = autoscalers, .bounds = {.base = {1, 50}}};
    const rules::Annotations read = rules::read_annotations(workloads, policy, "", {});
    EXPECT_EQ(read.pin_at(WallTime(2h))->count, 12);
  }
}

TEST(Freeze, AllowsOnlyScaleUpsUntilItsEnd) {
  WatchedScenario scenario(10);
  freeze(scenario, 20min + 1s);
  scenario.set("load", 1500);
  EXPECT_EQ(scenario.run(), 15);
  scenario.set("load", 200);
  EXPECT_EQ(scenario.annotate({{"trimtab/max", "8"}}), 15);
  EXPECT_EQ(scenario.run(79), 15);
  EXPECT_EQ(scenario.decision().reason(), Reason::frozen);
  EXPECT_EQ(scenario.run(), 2);
}

TEST(Freeze, GivesWayToAPinAndIsOfItsNamespaceAlone) {
  WatchedScenario scenario(10, watched_target(std::string("write = true\n") + no_window));
  freeze(scenario, 1h, "other");
  scenario.set("load", 800);
  EXPECT_EQ(scenario.run(), 8);
  freeze(scenario, 1h, "default");
  scenario.set("load", 200);
  EXPECT_EQ(scenario.run(), 8);
  EXPECT_EQ(scenario.annotate({{"trimtab/pin", "4"}}), 4);
}

TEST(Freeze, HoldsEachVariantOfAPool) {
  Scenario scenario(R"([[pool]]
name = "model"
scale_down.window = "0s"
signal = [{ name = "load", query = "load", per_replica = 100, jump = false }]
variant = [{ name = "web", current = "dear", min = 0, max = 9, cost = 5 }, { name = "cheap", current = "cheap", min = 0, max = 9 }]
)");
  scenario.set("dear", 4).set("cheap", 4).set("load", 100);
  freeze(scenario, 1h);
  EXPECT_EQ(scenario.cycle(5), 4);
  EXPECT_GE(scenario.decision("cheap").counts->desired, 4);
  scenario.engine().set_freezes({});
  EXPECT_EQ(scenario.cycle(2), 0);
}

TEST(Shadow, GoesByItsOwnDecisionsAndReportsTheDifference) {
  WatchedScenario scenario(10, watched_target("write = true\nshadow = true\nscale_up.replicas = 2"));
  scenario.set("load", 1600);
  for (const Replicas expected : {12, 14, 16}) {
    EXPECT_EQ(scenario.cycle(), expected);
  }
  scenario.scale(30, "hpa");
  scenario.run(4);
  const rules::Decision& decision = scenario.decision();
  EXPECT_EQ(decision.counts->desired, 16);
  EXPECT_THAT(scenario.writes, IsEmpty());
  EXPECT_EQ(decision.shadow->own.most_above, 6);
  EXPECT_EQ(decision.shadow->real.most_above, 14);
  EXPECT_EQ(decision.shadow->own.higher_for, 30s);
  EXPECT_EQ(decision.shadow->real.higher_for, 1min);
  EXPECT_EQ(decision.shadow->own.replica_seconds - decision.shadow->real.replica_seconds,
            15 * (2 + 4 - (4 * 14)));
}

TEST(Shadow, MultipliesALevelByTheRealReadyCount) {
  WatchedScenario scenario(4, R"([kubernetes]
[[target]]
workload = "Deployment/web"
max = 50
shadow = true
signal = [{ name = "load", query = "load", setpoint = 400, jump = false }]
)");
  scenario.set("load", 800);
  EXPECT_EQ(scenario.cycle(3 * window_cycles), 8);
  scenario.set("load", 600);
  EXPECT_EQ(scenario.cycle(2 * window_cycles), 6);
}

TEST(Shadow, ThatTakesOverKeepsTheRealCountForAWindow) {
  WatchedScenario scenario(10, watched_target("shadow = true"));
  scenario.set("load", 400);
  EXPECT_EQ(scenario.cycle(2 * window_cycles), 4);
  scenario.configure(watched_target());
  scenario.see();
  EXPECT_EQ(scenario.run(window_cycles - 1), 10);
  EXPECT_EQ(scenario.run(3), 4);
}

TEST(Schedules, AloneGiveTheirMinimumAndEndThroughTheWindow) {
  Scenario scenario(R"([[target]]
name = "web"
current = "current"
min = 0
max = 9
schedule = [{ start = "30 2 * * *", end = "0 6 * * *", timezone = "Europe/Oslo", min = 7 }]
)");
  scenario.set("current", 1).at("2026-03-29T01:40:00+01:00");
  EXPECT_EQ(scenario.follow(2 * window_cycles), 0);
  EXPECT_EQ(scenario.at("2026-03-29T03:00:00+02:00").follow(), 7) << "there is no 02:30 on that day";
  EXPECT_EQ(scenario.at("2026-03-29T06:00:00+02:00").follow(window_cycles - 1), 7);
  EXPECT_EQ(scenario.follow(3), 0);
}

TEST(Policies, EachMeasuresFromItsOwnPeriod) {
  const std::string policies =
      "scale_down.policies = [{ percent = 50, period = '15s' }, { replicas = 25, period = '5m' }]\n";
  Scenario scenario = steady(40, web_target(policies + no_window + "scale_down.select = 'min'") + no_jumps);
  scenario.set("load", 100);
  EXPECT_EQ(scenario.follow(), 20);
  EXPECT_EQ(scenario.follow(window_cycles - 1), 15);
  EXPECT_EQ(scenario.follow(), 7);
}

}  // namespace
}  // namespace trimtab::test
