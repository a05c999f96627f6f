#include <gmock/gmock.h>

#include "test/support/watched_scenario.h"

namespace trimtab::test {
namespace {

using rules::WriteState;
using testing::ElementsAre;
using testing::IsEmpty;
using Role = rules::Leadership::Role;

constexpr const char* controllers = "kube-controller-manager";

void add_hpa(WatchedScenario& scenario, const char* selector, Replicas max = 50) {
  scenario.workload.autoscalers.push_back(
      {"hpa", 1, max, Selector::parse(selector).value(), "trimtab_desired_replicas"});
  scenario.notice();
}

TEST(WritePlanner, ACountThatIsSeenBetweenCyclesAllowsNoSecondStep) {
  WatchedScenario scenario(10, watched_target("write = true\nscale_up.replicas = 4"));
  scenario.set("load", 4000);
  scenario.run(3);
  EXPECT_THAT(scenario.writes, ElementsAre(14, 18, 22));
}

TEST(WritePlanner, FailuresUseNoBudgetAndHoldNoWindow) {
  WatchedScenario scenario(10, watched_target("write = true\nscale_up = { replicas = 4, period = '10m' }"));
  scenario.writes_fail = true;
  scenario.set("load", 4000);
  scenario.run(3);
  EXPECT_EQ(scenario.write_state(), WriteState::failed);
  scenario.writes_fail = false;
  scenario.set("load", 500);
  EXPECT_EQ(scenario.run(), 10);
  scenario.set("load", 4000);
  scenario.run(3);
  EXPECT_THAT(scenario.writes, ElementsAre(14, 14, 14, 14));
  EXPECT_EQ(scenario.write_state(), WriteState::in_sync);
}

TEST(WritePlanner, AWriteThatKeepsHangingIsTriedLessOftenDownToOnceAMinute) {
  WatchedScenario scenario(10);
  scenario.writes_fail = scenario.failures_are_costly = true;
  scenario.set("load", 1500);
  std::string tried;
  for (int cycle = 0; cycle < 12; ++cycle) {
    scenario.writes.clear();
    scenario.run();
    tried += scenario.writes.empty() ? '.' : 'x';
    EXPECT_EQ(scenario.write_state(), WriteState::failed);
  }
  EXPECT_EQ(tried, "xx.x...x...x");
}

TEST(WritePlanner, AFallThatFailedIsTheSameFallAfterwards) {
  WatchedScenario scenario(20, watched_target("write = true\nscale_down = { replicas = 2, period = '10m' }"));
  scenario.writes_fail = true;
  scenario.set("load", 500);
  scenario.run(window_cycles + 1);
  scenario.writes_fail = false;
  scenario.run(3);
  EXPECT_THAT(scenario.writes, ElementsAre(18, 18, 18));
}

TEST(WritePlanner, OneThatSeemedToFailIsNotUndoneOnBadData) {
  WatchedScenario scenario(10);
  scenario.writes_fail = true;
  scenario.set("load", 1400);
  scenario.run();
  scenario.fail("load");
  scenario.run();
  scenario.writes_fail = false;
  scenario.scale(14, "trimtab");
  EXPECT_EQ(scenario.run(10), 14);
  EXPECT_EQ(scenario.decision().counts->desired, 14);
}

TEST(WritePlanner, RestoringDriftCostsNoBudgetAndNeedsNoSignal) {
  WatchedScenario scenario(15, watched_target("write = true\nscale_up = { replicas = 1, period = '10m' }"));
  EXPECT_EQ(scenario.scale(1, "helm"), 15);
  scenario.set("load", 4000);
  EXPECT_EQ(scenario.run(), 16);
  scenario.fail("load");
  scenario.run(5);
  EXPECT_EQ(scenario.scale(1, "helm"), 16);
}

TEST(WritePlanner, AnOperatorsRaiseStandsForAWholeWindow) {
  WatchedScenario scenario(15);
  EXPECT_EQ(scenario.scale(40, "kubectl"), 40);
  EXPECT_EQ(scenario.run(window_cycles), 40);
  EXPECT_EQ(scenario.run(), 15);
}

TEST(WritePlanner, ASmallRiseIsTakenBackButNotOnBadData) {
  WatchedScenario scenario(20);
  scenario.fail("load");
  scenario.run();
  EXPECT_EQ(scenario.scale(21, "kubectl"), 21);
  EXPECT_EQ(scenario.write_state(), WriteState::held);
  scenario.set("load", 2000);
  EXPECT_EQ(scenario.run(4), 20);
}

TEST(WritePlanner, NoTenMinutesHaveMoreThanThreeWritesAgainstOneManager) {
  constexpr int cycles_in_ten_minutes = 40;
  for (const int lag : {1, 2, 7}) {
    WatchedScenario scenario(0, watched_target("write = true\nmin = 0"));
    scenario.set("load", 500);
    std::vector<std::size_t> totals{0};
    for (int cycle = 0; cycle < 5 * cycles_in_ten_minutes; ++cycle) {
      if (scenario.run() > 0 && cycle % lag == 0) {
        scenario.scale(0, "reaper");
      }
      totals.push_back(scenario.writes.size());
    }
    for (std::size_t end = cycles_in_ten_minutes; end < totals.size(); ++end) {
      ASSERT_LE(totals[end] - totals[end - cycles_in_ten_minutes], 3) << lag << ' ' << end;
    }
    EXPECT_GE(totals.back(), 12) << "it has to try again";
  }
}

TEST(WritePlanner, AContestWithOneManagerDoesNotStopARepairAfterAnother) {
  WatchedScenario scenario(15);
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(scenario.scale(1, "argocd"), 15);
  }
  EXPECT_EQ(scenario.scale(1, "argocd"), 1);
  EXPECT_EQ(scenario.write_state(), WriteState::contested);
  EXPECT_EQ(scenario.scale(2, "kubectl"), 15);
}

TEST(WritePlanner, TheMovesOfItsOwnHpaAreLeftAloneAndNeverAdopted) {
  for (const auto& [manager, count] :
       {std::pair(controllers, 22), {"", 22}, {controllers, 30}, {controllers, 19}}) {
    WatchedScenario scenario(20);
    add_hpa(scenario, "target=web");
    scenario.scale(count, manager);
    EXPECT_EQ(scenario.run(2 * window_cycles), count);
    EXPECT_EQ(scenario.decision().counts->desired, 20);
    scenario.set("load", 2100);
    EXPECT_EQ(scenario.run(), 21);
    EXPECT_EQ(scenario.scale(1, "helm"), 21);
  }
}

TEST(WritePlanner, ItStaysWithinTheBoundsOfItsOwnHpa) {
  WatchedScenario scenario(5);
  add_hpa(scenario, "target=web", 8);
  scenario.set("load", 2000);
  scenario.run(2 * settle_cycles);
  EXPECT_THAT(scenario.writes, ElementsAre(8));
}

TEST(WritePlanner, AnHpaThatFollowsAnotherTargetIsNotItsOwn) {
  WatchedScenario scenario(5);
  add_hpa(scenario, "target=api");
  scenario.set("load", 2000);
  EXPECT_EQ(scenario.run(3), 5);
  EXPECT_EQ(scenario.decision().write->withheld.at(static_cast<std::size_t>(WriteState::other_hpa)), 3);
}

TEST(WritePlanner, AStandbyTakesOnTheLeadersCountsAndMovesNothingWhenItLeads) {
  for (const char* manager : {"trimtab", ""}) {
    WatchedScenario scenario(15);
    scenario.lead(Role::standby);
    scenario.set("load", 1000);
    scenario.run(2);
    scenario.scale(10, manager);
    scenario.run();
    scenario.lead(Role::leader);
    scenario.run();
    EXPECT_THAT(scenario.writes, IsEmpty());
  }
}

TEST(WritePlanner, AnInstanceThatStartsBesideALeaderKeepsTheLeadersCount) {
  WatchedScenario scenario(40);
  scenario.set("load", 1500).cycle(2 * window_cycles);
  scenario.restart(Scenario::Past::readable);
  scenario.see();
  scenario.lead(Role::standby);
  scenario.run();
  EXPECT_EQ(scenario.lead(Role::leader), 40);
  EXPECT_EQ(scenario.run(window_cycles), 15);
}

TEST(WritePlanner, ANewLeaderWritesWhatIsDueAtOnce) {
  WatchedScenario scenario(10);
  scenario.lead(Role::standby);
  scenario.set("load", 1200);
  EXPECT_EQ(scenario.run(), 10);
  EXPECT_EQ(scenario.lead(Role::leader), 12);
}

TEST(WritePlanner, NothingIsWrittenWhileTheWatchIsLost) {
  WatchedScenario scenario(10);
  scenario.see({.lost = Fault{FaultKind::unreachable, "gone"}});
  scenario.set("load", 4000);
  scenario.run(3);
  scenario.set("load", 1200);
  scenario.run();
  scenario.see();
  scenario.run();
  EXPECT_THAT(scenario.writes, ElementsAre(12));
}

TEST(WritePlanner, ATrimtabWithAnotherLeaseIsAContestantLikeAnyOther) {
  WatchedScenario scenario(10);
  for (int round = 0; round < 10; ++round) {
    scenario.scale(8, "trimtab");
  }
  EXPECT_THAT(scenario.writes, ElementsAre(10, 10, 10));
}

TEST(WritePlanner, AStandbyKeepsNoRiseThatTheLeaderNeverMade) {
  WatchedScenario scenario(10);
  scenario.lead(Role::standby);
  scenario.set("load", 4000);
  scenario.run(2);
  scenario.set("load", 1000);
  scenario.run();
  EXPECT_EQ(scenario.lead(Role::leader), 10);
}

TEST(WritePlanner, AStandbyCountsTheLeadersContest) {
  WatchedScenario scenario(10);
  scenario.lead(Role::standby);
  for (int round = 0; round < 3; ++round) {
    scenario.scale(1, "argocd");
    scenario.scale(10, "trimtab");
  }
  scenario.scale(1, "argocd");
  EXPECT_EQ(scenario.lead(Role::leader), 1);
}

TEST(WritePlanner, AStandbyTakesNoUnnamedResetForTheLeadersDecision) {
  WatchedScenario scenario(10, watched_target("write = true\nmin = 0"));
  scenario.lead(Role::standby);
  scenario.set("load", 200);
  scenario.run();
  scenario.scale(0, "");
  EXPECT_EQ(scenario.lead(Role::leader), 10);
}

TEST(WritePlanner, AnOperatorsRaiseStandsAfterAHigherWriteHasFailed) {
  WatchedScenario scenario(10);
  scenario.writes_fail = true;
  scenario.set("load", 4000);
  scenario.run();
  scenario.writes_fail = false;
  scenario.set("load", 1000);
  scenario.run();
  scenario.scale(30, "kubectl");
  EXPECT_EQ(scenario.run(window_cycles), 30);
}

TEST(WritePlanner, ACountThatItsOwnHpaHasLeftIsWrittenOnceMoreWhenThePodsHaveSettled) {
  WatchedScenario scenario(22);
  add_hpa(scenario, "target=web");
  for (int round = 0; round < 3; ++round) {
    scenario.scale(21, controllers);
    scenario.workload.ready = 21;
    scenario.notice();
    scenario.run(2);
  }
  EXPECT_THAT(scenario.writes, ElementsAre(22));
}

TEST(WritePlanner, NoVersionIsWokenWhileItsStateIsAboutToBeRead) {
  WatchedScenario scenario(0, watched_target("write = true\nmin = 0"));
  scenario.configure(watched_target("write = true\nmin = 0\nstate.temporal = true\nwhen.current.min = 1"));
  scenario.see({.states_lost = Fault{FaultKind::unreachable, "HTTP 429"}});
  EXPECT_EQ(scenario.run(3), 0);
  scenario.see({.states_lost = Fault{FaultKind::query_error, "HTTP 403"}});
  EXPECT_EQ(scenario.run(), 1);
}

TEST(WritePlanner, ItsOwnZeroIsNotParkedAfterARestart) {
  WatchedScenario scenario(0);
  scenario.workload.manager = "trimtab";
  scenario.restart(Scenario::Past::lost);
  scenario.see();
  scenario.lead(Role::leader);
  EXPECT_EQ(scenario.run(), 1);
}

TEST(WritePlanner, AWorkloadThatItsRuleHasLostIsNotWritten) {
  WatchedScenario scenario(10);
  scenario.set("load", 2000);
  scenario.cycle();
  ASSERT_EQ(scenario.report().writes.size(), 1);
  const TargetId web{"default", "web"};
  const Instant now = scenario.now().steady;
  EXPECT_THAT(scenario.engine().update_workload(scenario.part(), web, nullptr, now).cancelled_writes,
              ElementsAre(web));
  scenario.lead(Role::standby);
  scenario.lead(Role::leader);
  EXPECT_THAT(scenario.writes, IsEmpty());
}

TEST(WritePlanner, AListOrALeaseThatIsOnItsWayIsNoTrouble) {
  WatchedScenario scenario(10);
  scenario.set("load", 2000);
  scenario.cycle();
  const Instant now = scenario.now().steady;
  scenario.engine().set_leadership({.is_awaited = true}, now);
  scenario.engine().replace_workloads(scenario.part(), rules::WorkloadCache::not_listed(), now);
  EXPECT_EQ(scenario.write_state(), WriteState::writing);
}

TEST(WritePlanner, ItsOwnZeroIsNotParked) {
  WatchedScenario scenario(5);
  EXPECT_EQ(scenario.annotate({{"trimtab/max", "0"}}), 0);
  scenario.run();
  EXPECT_EQ(scenario.annotate({}), 5);
  EXPECT_EQ(scenario.scale(0, "kubectl"), 0);
  EXPECT_EQ(scenario.run(), 0);
}

}  // namespace
}  // namespace trimtab::test
