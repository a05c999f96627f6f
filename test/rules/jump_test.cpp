#include <random>

#include <gtest/gtest.h>

#include "test/support/scenario.h"

namespace trimtab::rules {
namespace {

using breaker::State;
using test::no_window;
using test::Scenario;
using test::steady;
using test::web_target;
using test::window_cycles;

TEST(Jump, OneBadScrapeReadOnceOrTwiceMovesNothing) {
  for (const double bad : {100'000.0, 10.0}) {
    for (const int readings : {1, 2}) {
      Scenario scenario = steady(10, web_target(no_window));
      scenario.set("load", bad);
      for (int cycle = 0; cycle < readings + window_cycles; ++cycle) {
        ASSERT_EQ(scenario.follow(), 10) << bad << " read " << readings << " times";
        scenario.set("load", cycle + 1 < readings ? bad : 1000);
      }
    }
  }
}

TEST(Jump, ConfirmOutlastsOneBadSampleUnderARate) {
  Scenario scenario = steady(10, web_target() + "confirm = '1m'");
  for (const double rate : {34'000, 34'020, 33'990, 34'010, 1000, 995}) {
    ASSERT_EQ(scenario.set("load", rate).follow(), 10) << rate;
  }
}

TEST(Jump, ARealRiseIsFullyMetOnItsSecondReading) {
  for (const Replicas replicas : {1, 2, 10, 100}) {
    Scenario scenario = steady(replicas, web_target("max = 1000"));
    EXPECT_EQ(scenario.set("load", (replicas * 500) - 10).follow(), replicas);
    EXPECT_EQ(scenario.set("load", replicas * 500).follow(), replicas * 5);
  }
}

TEST(Jump, AValueThatNeverChangesIsBelievedInTheEnd) {
  Scenario scenario = steady(10);
  EXPECT_EQ(scenario.set("load", 5000).follow(2), 10);
  EXPECT_EQ(scenario.follow(), 50);
}

TEST(Jump, BurstyLoadNeverOpensTheBreaker) {
  Scenario scenario = steady(2, web_target("breaker.action = 'max'"));
  std::mt19937 random(1);
  int doubted = 0;
  for (int cycle = 0; cycle < 3000; ++cycle) {
    const bool burst = random() % 8 == 0;
    scenario.set("load", static_cast<double>((100 + (random() % 100)) * (burst ? 20 : 1))).follow();
    ASSERT_FALSE(is_tripped(scenario.decision().breaker)) << cycle;
    doubted += scenario.decision().faulty() ? 1 : 0;
  }
  EXPECT_GT(doubted, 10);
}

TEST(Jump, WhatTheReplicasCarryIsNoJump) {
  Scenario scenario(web_target("min = 10"));
  scenario.set("current", 10).set("load", 10).cycle(window_cycles);
  EXPECT_EQ(scenario.set("load", 4000).cycle(), 40);
}

TEST(Jump, AnotherSignalThatJumpsTheSameWayConfirmsIt) {
  for (const auto& [cpu, desired] : {std::pair(45.0, 50), {0.1, 10}, {10.0, 10}}) {
    Scenario scenario(web_target() + "[[target.signal]]\nname = 'cpu'\nquery = 'cpu'\nper_replica = 1");
    scenario.set("current", 10).set("load", 1000).set("cpu", 10).cycle(window_cycles);
    EXPECT_EQ(scenario.set("load", 5000).set("cpu", cpu).cycle(), desired) << cpu;
  }
}

TEST(Jump, OtherFaultsNeitherConfirmNorClearIt) {
  Scenario scenario = steady(10);
  scenario.set("load", 5000).cycle();
  scenario.fail("load").cycle(2);
  EXPECT_EQ(scenario.set("load", 5000).cycle(), 10);
  scenario.fail("load").cycle();
  EXPECT_EQ(scenario.set("load", 5000).cycle(), 50);
}

TEST(Jump, AReloadDoesNotConfirmIt) {
  Scenario scenario = steady(10);
  scenario.set("load", 5000).cycle();
  for (int reload = 0; reload < 5; ++reload) {
    scenario.configure(web_target());
    EXPECT_EQ(scenario.repeat(), 10);
  }
  EXPECT_EQ(scenario.decision().breaker, State::suspect);
}

TEST(Jump, ConfirmMayBeLongerThanTheMemory) {
  Scenario scenario = steady(10, web_target(no_window) + "confirm = '10m'");
  EXPECT_EQ(scenario.set("load", 1).follow(80), 10);
  EXPECT_EQ(scenario.follow(3), 1);
}

TEST(Jump, ALoadThatKeepsDippingComesDownToItsPeaksAndNoFurther) {
  for (const char* keys : {"", no_window}) {
    Scenario scenario = steady(50, web_target(keys));
    for (int cycle = 0; cycle < 3 * window_cycles; ++cycle) {
      ASSERT_GE(scenario.set("load", cycle % 3 == 2 ? 0 : 1500).follow(), 15);
    }
    EXPECT_EQ(scenario.decision().counts->desired, 15);
  }
}

TEST(Jump, ARunningPodIsNotZero) {
  Scenario scenario(web_target("min = 0"));
  EXPECT_EQ(scenario.set("current", 1).set("load", 0).cycle(3 * window_cycles), 0);
  EXPECT_EQ(scenario.set("load", 10'000).cycle(), 0);
  EXPECT_EQ(scenario.set("load", 10'001).cycle(), 50);
}

}  // namespace
}  // namespace trimtab::rules
