#include <cmath>

#include <gtest/gtest.h>

#include "test/support/scenario.h"

namespace trimtab::rules {
namespace {

using test::Scenario;
using test::steady;
using test::web_target;
using test::window_cycles;

using Past = Scenario::Past;

TEST(Restart, InAWindowEndsItInTheSameCycle) {
  for (int elapsed = 1; elapsed < window_cycles - 1; ++elapsed) {
    Scenario scenario = steady(10);
    scenario.set("load", 400).follow(elapsed);
    scenario.restart(Past::readable);
    EXPECT_EQ(scenario.follow(window_cycles - elapsed - 1), 10);
    EXPECT_EQ(scenario.follow(), 4);
  }
}

TEST(Restart, WithoutHistoryWaitsForAWholeWindow) {
  Scenario scenario = steady(10);
  scenario.set("load", 400).follow(window_cycles - 2);
  scenario.restart(Past::lost);
  EXPECT_EQ(scenario.follow(window_cycles), 10);
  EXPECT_EQ(scenario.follow(), 4);
}

TEST(Restart, KeepsTheJumpBaselineAndCountsNoOldFault) {
  Scenario scenario = steady(10, web_target(test::no_window));
  scenario.set("load", NAN).cycle();
  scenario.set("load", 1000).cycle(5);
  scenario.restart(Past::readable);
  EXPECT_EQ(scenario.set("load", 10).cycle(), 10);
  EXPECT_EQ(scenario.decision().faults(), only(FaultKind::jump));
  EXPECT_EQ(scenario.decision().signals[0].faults_seen->at(static_cast<std::size_t>(FaultKind::nan)), 0);
}

TEST(Restart, KeepsTheIdleClock) {
  Scenario scenario(web_target("min = 0\nidle_after = '20m'") + test::no_jumps);
  scenario.set("current", 1).set("load", 1).follow(100);
  scenario.set("load", 0).follow(60);
  scenario.restart(Past::readable);
  EXPECT_EQ(scenario.follow(20), 1);
  EXPECT_EQ(scenario.follow(), 0);
}

TEST(Restart, KeepsAnOperatorsRaise) {
  Scenario scenario = steady(10);
  scenario.set("current", 40).follow(5);
  scenario.restart(Past::readable);
  EXPECT_EQ(scenario.follow(window_cycles - 5), 40);
  EXPECT_EQ(scenario.follow(), 10);
}

TEST(Restart, RefillsEachTargetOfAFleet) {
  Scenario scenario(test::fleet());
  scenario.set("current", {{"web", 10}, {"db", 10}})
      .set("load", {{"web", 1000}, {"db", 400}})
      .cycle(2 * window_cycles);
  scenario.restart(Past::readable);
  EXPECT_EQ(scenario.set("load", {{"web", 400}, {"db", 400}}).cycle(), 10);
  EXPECT_EQ(scenario.decision("db").counts->desired, 4);
}

TEST(Restart, ARiseThatHasOnlyJustShownIsNotUndone) {
  Scenario scenario = steady(10);
  scenario.set("load", 1801).cycle();
  scenario.set("load", 1800).cycle();
  scenario.restart(Past::readable);
  EXPECT_EQ(scenario.set("current", 19).cycle(), 19);
}

}  // namespace
}  // namespace trimtab::rules
