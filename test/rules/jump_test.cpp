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

TEST(Jump, ARealRiseIsFullyMetOnItsSecondReading) {
  for (const Replicas replicas : {1, 2, 10, 100}) {
    Scenario scenario = steady(replicas, web_target("max = 1000"));
    EXPECT_EQ(scenario.set("load", (replicas * 500) - 10).follow(), replicas);
    EXPECT_EQ(scenario.set("load", replicas * 500).follow(), replicas * 5);
  }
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

TEST(Jump, AReloadDoesNotConfirmIt) {
  Scenario scenario = steady(10);
  scenario.set("load", 5000).cycle();
  for (int reload = 0; reload < 5; ++reload) {
    scenario.configure(web_target());
    EXPECT_EQ(scenario.repeat(), 10);
  }
  EXPECT_EQ(scenario.decision().breaker, State::suspect);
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

}  // namespace
}  // namespace trimtab::rules
