#include <cmath>

#include <gtest/gtest.h>

#include "test/support/scenario.h"

namespace trimtab::rules {
namespace {

using breaker::State;
using test::no_window;
using test::Scenario;
using test::settle_cycles;
using test::web_target;
using test::window_cycles;

/// These tests take large steps, which is the jump check's matter.
std::string trusting(std::string_view keys = "") {
  return web_target(keys) + test::no_jumps;
}

Scenario steady_with(Replicas replicas, std::string_view keys = "") {
  return test::steady(replicas, trusting(keys));
}

TEST(Recommendation, RoundsUpOutsideTheTolerance) {
  struct Row {
    double load;
    Replicas desired;
    Reason reason;
  };
  for (const Row& row : {Row{2000, 20, Reason::signal},
                         {2001, 21, Reason::signal},
                         {1901, 20, Reason::signal},
                         {1800, 20, Reason::tolerance},
                         {1799, 18, Reason::signal},
                         {1e-9, 1, Reason::signal},
                         {0, 1, Reason::min_replicas},
                         {1e15, 50, Reason::max_replicas}}) {
    Scenario scenario = steady_with(20, no_window);
    EXPECT_EQ(scenario.set("load", row.load).cycle(), row.desired) << row.load;
    EXPECT_EQ(scenario.decision().reason(), row.reason) << row.load;
  }
}

TEST(Recommendation, HasAnUpwardToleranceIfAsked) {
  Scenario scenario = steady_with(20, "scale_up.tolerance = 0.1");
  EXPECT_EQ(scenario.set("load", 2200).cycle(), 20);
  EXPECT_EQ(scenario.set("load", 2201).cycle(), 23);
}

TEST(Recommendation, IsTheLargestAndIgnoresFloatingPointDust) {
  Scenario scenario(trusting(no_window) +
                    "[[target.signal]]\nname = 'cpu'\nquery = 'cpu'\nper_replica = 0.3");
  EXPECT_EQ(scenario.set("current", 2).set("load", 300).set("cpu", 2.1).follow(), 7);
  EXPECT_EQ(scenario.set("load", 900).follow(), 9);
}

TEST(Window, HoldsTheHighestRecommendationForItsLength) {
  Scenario scenario = steady_with(10);
  EXPECT_EQ(scenario.set("load", 600).follow(4), 10);
  EXPECT_EQ(scenario.set("load", 200).follow(window_cycles - 5), 10);
  EXPECT_EQ(scenario.decision().reason(), Reason::scale_down_window);
  EXPECT_EQ(scenario.follow(), 6);
  EXPECT_EQ(scenario.follow(3), 6);
  EXPECT_EQ(scenario.follow(), 2);
}

TEST(Window, NothingFallsAfterAStartUntilItHasFilled) {
  Scenario scenario(trusting());
  EXPECT_EQ(scenario.set("current", 10).set("load", 100).follow(window_cycles), 10);
  EXPECT_EQ(scenario.decision().reason(), Reason::starting);
  EXPECT_EQ(scenario.follow(), 1);
}

TEST(Window, APauseOfTheProcessDoesNotEmptyIt) {
  Scenario scenario = steady_with(10);
  scenario.pause(std::chrono::hours(1));
  EXPECT_EQ(scenario.set("load", 100).follow(window_cycles), 10);
  EXPECT_EQ(scenario.follow(), 1);
}

TEST(Standing, AMoveThatShowsLateIsNotUndone) {
  Scenario scenario = steady_with(10, no_window);
  EXPECT_EQ(scenario.set("load", 2000).cycle(), 20);
  EXPECT_EQ(scenario.set("load", 1850).cycle(3), 20);
  EXPECT_EQ(scenario.set("current", 20).cycle(2 * settle_cycles), 20);
  EXPECT_EQ((scenario.decision().changes_seen[{Direction::up, Cause::decision}]), 1);
}

TEST(Standing, AMoveThatNeverShowsHoldsNoWindowAboveWhatRan) {
  Scenario scenario = steady_with(10);
  EXPECT_EQ(scenario.set("load", 3000).cycle(), 30);
  EXPECT_EQ(scenario.set("load", 200).cycle(settle_cycles - 1), 30);
  EXPECT_EQ(scenario.cycle(), 10);
  EXPECT_EQ(scenario.cycle(window_cycles - settle_cycles - 1), 10);
  EXPECT_EQ(scenario.cycle(), 2);
}

TEST(Standing, AMoveThatNeverShowedHoldsNoLaterCountEither) {
  Scenario scenario = steady_with(10);
  scenario.set("load", 3000).cycle();
  scenario.set("load", 200).cycle(settle_cycles);
  scenario.configure(trusting("min = 25"));
  EXPECT_EQ(scenario.follow(2), 25);
  scenario.configure(trusting());
  EXPECT_EQ(scenario.follow(), 10);
}

TEST(Standing, InTheDeadBandOneLowReadingDoesNotGetThrough) {
  for (int cycles = 40; cycles <= 40 + settle_cycles; ++cycles) {
    Scenario scenario = steady_with(20);
    EXPECT_EQ(scenario.set("load", 2100).cycle(cycles), 21);
    EXPECT_GE(scenario.set("load", 100).cycle(), 20);
  }
}

TEST(Standing, ASupersededMoveThatShowsLateIsNoDrift) {
  Scenario scenario = steady_with(10, no_window);
  scenario.set("load", 2000).cycle();
  scenario.set("load", 1200).cycle();
  EXPECT_EQ(scenario.set("current", 20).set("load", NAN).cycle(), 12);
  EXPECT_EQ(scenario.decision().change->cause, Cause::decision);
}

TEST(Drift, DownwardIsNotFollowed) {
  Scenario scenario = steady_with(15);
  EXPECT_EQ(scenario.set("current", 1).set("load", 1400).cycle(2 * window_cycles), 15);
  EXPECT_EQ(scenario.decision().counts->ratio(), 15);
  EXPECT_EQ((scenario.decision().changes_seen[{Direction::down, Cause::drift}]), 1);
}

TEST(Drift, AnOperatorsRaiseComesDownThroughTheWindow) {
  Scenario scenario = steady_with(10);
  EXPECT_EQ(scenario.set("current", 40).follow(window_cycles), 40);
  EXPECT_EQ(scenario.follow(), 10);
}

TEST(Drift, SurgePodsAreIgnored) {
  Scenario scenario = steady_with(20);
  EXPECT_EQ(scenario.set("current", 22).cycle(2 * settle_cycles), 20);
  EXPECT_EQ(scenario.set("current", 23).cycle(), 23);
}

TEST(Faults, NoneRemovesOrAddsAReplica) {
  for (const double bad : {double{NAN}, HUGE_VAL, -HUGE_VAL, -5.0, 0x1p63}) {
    Scenario scenario = steady_with(10, no_window);
    scenario.set("load", bad);
    for (int cycle = 0; cycle < 50; ++cycle) {
      ASSERT_EQ(scenario.follow(), 10) << bad;
    }
    EXPECT_EQ(scenario.decision().breaker, State::open);
    EXPECT_EQ(scenario.decision().signals[0].last_accepted, 1000);
    EXPECT_EQ(scenario.decision().counts->recommended, 10);
  }
}

TEST(Faults, HeldIsTheStandingDecisionAndDoesNotExpire) {
  Scenario scenario = steady_with(10, no_window);
  EXPECT_EQ(scenario.set("load", 2000).cycle(), 20);
  EXPECT_EQ(scenario.fail("load").cycle(3 * settle_cycles), 20);
  EXPECT_EQ(scenario.set("load", 100).cycle(2), 20);
  EXPECT_EQ(scenario.cycle(), 1);
}

TEST(Faults, AnUnreadableCountKeepsItsValueAndAllowsOnlyRises) {
  Scenario scenario = steady_with(10, no_window);
  EXPECT_EQ(scenario.set("current", 2.5).set("load", 100).cycle(5), 10);
  EXPECT_EQ(scenario.set("load", 1500).cycle(), 15);
  EXPECT_EQ(scenario.decision().counts->current, 10);
}

TEST(Faults, ACountThatWasNeverReadGivesNoDesired) {
  Scenario scenario(trusting("breaker.action = 'max'"));
  EXPECT_EQ(scenario.set("load", 100).cycle(5), -1);
  EXPECT_EQ(scenario.decision().reason(), Reason::current_unknown);
}

TEST(Faults, MaxActsFromOpeningToClosingAndThenWaitsAsLongAgain) {
  Scenario scenario = steady_with(10, "breaker.action = 'max'");
  EXPECT_EQ(scenario.fail("load").follow(2), 10);
  EXPECT_EQ(scenario.follow(), 50);
  EXPECT_EQ(scenario.set("load", 1000).follow(2), 50);
  EXPECT_EQ(scenario.decision().reason(), Reason::breaker_max);
  EXPECT_EQ(scenario.follow(5), 50);
  EXPECT_EQ(scenario.decision().reason(), Reason::recovery_hold);
  EXPECT_EQ(scenario.follow(), 10);
}

TEST(Faults, TheHoldAfterALongOutageIsOneWindow) {
  Scenario scenario = steady_with(10);
  scenario.fail("load").follow(100);
  EXPECT_EQ(scenario.set("load", 100).follow(2 + window_cycles), 10);
  EXPECT_EQ(scenario.follow(), 1);
}

TEST(Faults, ALoneBlipRestartsNoWindow) {
  Scenario scenario = steady_with(10);
  scenario.set("load", 100).follow(5);
  scenario.fail("load").follow();
  EXPECT_EQ(scenario.set("load", 100).follow(window_cycles - 7), 10);
  EXPECT_EQ(scenario.follow(), 1);
}

TEST(Reload, ALoweredCeilingActsAtOnceEvenOnBadData) {
  Scenario scenario = steady_with(10);
  scenario.fail("load").cycle(5);
  scenario.configure(trusting("max = 4"));
  EXPECT_EQ(scenario.repeat(), 4);
}

TEST(Reload, IsNoCycleToTheBreaker) {
  Scenario scenario = steady_with(10);
  scenario.fail("load").cycle();
  for (int reload = 0; reload < 5; ++reload) {
    scenario.configure(trusting());
    scenario.repeat();
  }
  EXPECT_EQ(scenario.decision().breaker, State::suspect);
  EXPECT_EQ(scenario.decision().signals[0].faults_seen->at(0), 1);
}

TEST(Reload, ALongerWindowHasToFillFirst) {
  Scenario scenario = steady_with(10, no_window);
  scenario.configure(trusting());
  EXPECT_EQ(scenario.set("load", 100).follow(window_cycles - 1), 10);
  EXPECT_EQ(scenario.follow(), 1);
}

TEST(Report, HasNothingOnASteadyTarget) {
  Scenario scenario(trusting());
  scenario.set("current", 3).set("load", 300);
  for (int cycle = 0; cycle < 50; ++cycle) {
    scenario.cycle();
    ASSERT_TRUE(scenario.report().changes.empty());
  }
  scenario.set("load", 400).cycle();
  EXPECT_EQ(scenario.report().changes.size(), 1);
  scenario.cycle(3 * settle_cycles);
  EXPECT_TRUE(scenario.report().changes.empty());
}

TEST(Standing, ACountThatWasLeftBehindNeverComesBack) {
  for (const bool drifted_first : {false, true}) {
    Scenario scenario = steady_with(40);
    scenario.set("current", drifted_first ? 9 : 40).set("load", 1000).cycle(window_cycles);
    EXPECT_EQ(scenario.set("current", 9).cycle(), 10);
    scenario.fail("load").cycle(window_cycles);
    scenario.set("load", 1000);
    for (int cycle = 0; cycle < window_cycles; ++cycle) {
      ASSERT_EQ(scenario.cycle(), 10);
    }
  }
}

}  // namespace
}  // namespace trimtab::rules
