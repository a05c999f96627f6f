#include <gtest/gtest.h>

#include "test/support/scenario.h"

namespace trimtab::rules {
namespace {

using test::no_jumps;
using test::no_window;
using test::Scenario;
using test::settle_cycles;
using test::steady;
using test::web_target;
using test::window_cycles;

Scenario shaped(Replicas replicas, const std::string& keys) {
  return steady(replicas, web_target(keys) + no_jumps);
}

Replicas limited(Replicas from, Replicas wanted, const std::string& keys) {
  return shaped(from, keys).set("load", wanted * 100).cycle();
}

TEST(RateLimit, SelectsTheLargerOrTheSmallerChange) {
  const std::string down = "scale_down = { window = '0s', replicas = 1, percent = 40, select = ";
  const std::string up = "scale_up = { replicas = 3, percent = 100, select = ";
  EXPECT_EQ(limited(10, 5, down + "'max' }"), 6);
  EXPECT_EQ(limited(10, 5, down + "'min' }"), 9);
  EXPECT_EQ(limited(10, 5, down + "'disabled' }"), 10);
  EXPECT_EQ(limited(5, 20, up + "'max' }"), 10);
  EXPECT_EQ(limited(5, 20, up + "'min' }"), 8);
  EXPECT_EQ(limited(5, 20, "scale_up.replicas = 2"), 7);
  EXPECT_EQ(limited(2, 40, ""), 22);
}

TEST(RateLimit, MovesThatNobodyAppliedUseNoBudgetAndHoldNothing) {
  Scenario scenario = shaped(10, "scale_up = { replicas = 4, period = '10m' }");
  for (int move = 0; move <= 10; ++move) {
    ASSERT_EQ(scenario.set("load", 3000 + (move * 100)).cycle(settle_cycles), 14) << move;
  }
  EXPECT_EQ(scenario.set("load", 200).cycle(settle_cycles), 10);
  EXPECT_EQ(scenario.decision().reason(), Reason::scale_down_window);
}

TEST(RateLimit, AMoveThatShowsThreeCyclesLateIsNeitherUndoneNorRepeated) {
  Scenario scenario = shaped(10, no_window + std::string("scale_up = { replicas = 4, period = '2m' }"));
  scenario.set("load", 3000);
  for (int cycle = 0; cycle < 8; ++cycle) {
    ASSERT_EQ(scenario.set("current", cycle > 3 ? 14 : 10).cycle(), 14) << cycle;
  }
}

TEST(Rollout, ShowsAsDeferredOnlyWhileAFallWaits) {
  Scenario scenario(web_target(no_window + std::string("rollout = 'rollout'")));
  scenario.set("current", 10).set("load", 1000).set("rollout", 1).cycle(window_cycles);
  EXPECT_FALSE(scenario.decision().deferred());
  scenario.set("load", 500).follow();
  EXPECT_TRUE(scenario.decision().deferred());
  scenario.set("rollout", 0).follow();
  EXPECT_FALSE(scenario.decision().deferred());
}

TEST(Rollout, MayBeAllowedToFall) {
  Scenario scenario = steady(
      10, web_target(no_window + std::string("rollout = 'rollout'\nscale_down.during_rollout = 'allow'")));
  EXPECT_EQ(scenario.set("rollout", 1).set("load", 500).follow(), 5);
}

TEST(Drift, ToZeroParksATargetThatIsNeverZero) {
  Scenario scenario = steady(10);
  scenario.set("current", 0).empty("load").cycle(2 * window_cycles);
  EXPECT_EQ(scenario.decision().reason(), Reason::parked);
  EXPECT_EQ(scenario.decision().breaker, breaker::State::closed);
  EXPECT_EQ(scenario.set("current", 1).set("load", 1000).cycle(), 10);
}

TEST(RateLimit, AReloadTakesNoSecondStep) {
  const std::string targets = web_target("scale_down = { window = '0s', replicas = 5 }") + no_jumps;
  Scenario scenario = steady(30, targets);
  EXPECT_EQ(scenario.set("current", 1).set("load", 100).cycle(), 25);
  scenario.configure(targets);
  EXPECT_EQ(scenario.repeat(), 25);
}

}  // namespace
}  // namespace trimtab::rules
