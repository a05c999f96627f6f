#include <cmath>

#include <gtest/gtest.h>

#include "test/support/scenario.h"

namespace trimtab::rules {
namespace {

using test::Scenario;
using test::steady;
using test::web_target;
using test::window_cycles;

constexpr const char* webhook = "breaker = { action = 'webhook', url = 'http://localhost' }";

TEST(Action, FallbackIsTheLargerOfHeldAndItsCount) {
  const std::string targets = web_target("min = 0\nbreaker = { action = 'fallback', replicas = 6 }");
  for (const auto& [held, desired] : {std::pair(0, 6), {3, 6}, {10, 10}}) {
    Scenario scenario = steady(held, targets);
    EXPECT_EQ(scenario.fail("load").follow(2), held);
    EXPECT_EQ(scenario.follow(), desired);
    EXPECT_EQ(scenario.follow(2 * window_cycles), desired);
  }
}

TEST(Action, AFaultThatIsNotListedOnlyHolds) {
  Scenario scenario = steady(10, web_target("breaker = { action = 'max', on = ['unreachable'] }"));
  EXPECT_EQ(scenario.set("load", NAN).follow(2 * window_cycles), 10);
  EXPECT_EQ(scenario.fail("load").follow(3), 50);
}

TEST(Action, AWebhookHearsOfOpeningOfEachOpenCycleAndOfClosing) {
  Scenario scenario = steady(10, web_target(webhook));
  std::string heard;
  for (const char cycle : std::string_view("xxxx.....")) {
    scenario.set("load", cycle == 'x' ? NAN : 1000).cycle();
    const auto& events = scenario.report().webhooks;
    heard += events.empty() ? '-' : std::string_view("(o)").at(static_cast<std::size_t>(events.front().kind));
  }
  EXPECT_EQ(heard, "--(ooo)--");
}

TEST(Action, AWebhookIsObeyedWithinTheBoundsAndThroughTheWindow) {
  Scenario scenario = steady(10, web_target(webhook));
  scenario.advise(30);
  EXPECT_EQ(scenario.fail("load").follow(2 * window_cycles), 10);
  scenario.advise(2);
  EXPECT_EQ(scenario.follow(window_cycles - 1), 10);
  EXPECT_EQ(scenario.follow(), 2);
  scenario.advise(900);
  EXPECT_EQ(scenario.follow(), 50);
  scenario.advise(std::nullopt);
  EXPECT_EQ(scenario.follow(2 * window_cycles), 50);
}

TEST(Action, AWebhookCannotGoBelowAHealthySignal) {
  Scenario scenario =
      steady(10, web_target(webhook) + "[[target.signal]]\nname = 'b'\nquery = 'b'\nper_replica = 1");
  scenario.advise(2);
  EXPECT_EQ(scenario.set("load", 600).follow(2 * window_cycles), 6);
}

}  // namespace
}  // namespace trimtab::rules
