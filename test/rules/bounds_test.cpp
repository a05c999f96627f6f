#include <cmath>

#include <gtest/gtest.h>

#include "test/support/scenario.h"

namespace trimtab::rules {
namespace {

using breaker::State;
using test::no_window;
using test::Scenario;
using test::web_target;
using test::window_cycles;

constexpr int idle_cycles = 20;

Scenario current_version() {
  Scenario scenario(web_target(R"(min = 0
state = { query = "state", label = "status" }
when = { current.min = 2, ramping.min = 3, drained.max = 0 })"));
  scenario.set("current", 2).set("load", 0);
  scenario.set("state", {{"Current", 1}}).follow();
  return scenario;
}

TEST(State, AnUnclearOneLowersNoFloor) {
  EXPECT_EQ(current_version().set("state", {{"Drained", 1}, {"Inactive", 1}}).follow(100), 2);
  EXPECT_EQ(current_version().set("state", {{"Current", 0}, {"Drained", NAN}}).follow(100), 2);
}

TEST(State, OfOneSeriesForEachStateTheMarkedOneCounts) {
  EXPECT_EQ(current_version().set("state", {{"Current", 0}, {"Ramping", 1}}).follow(), 3);
}

Scenario idling(const std::string& keys = "") {
  Scenario scenario(web_target("min = 0\n" + (no_window + keys)));
  scenario.set("current", 1).set("load", 1).set("activity", 1).follow(window_cycles);
  scenario.set("load", 0).set("activity", 0).follow(3);
  return scenario;
}

int cycles_to_zero(Scenario& scenario) {
  int cycles = 1;
  while (scenario.follow() != 0 && cycles < 1000) {
    ++cycles;
  }
  return cycles;
}

TEST(Zero, ComesAfterIdleAfterAndWorkResetsTheClock) {
  Scenario scenario = idling();
  EXPECT_EQ(scenario.follow(idle_cycles - 1), 1);
  EXPECT_EQ(scenario.decision().reason(), Reason::idle_wait);
  scenario.set("load", 0.001).follow();
  EXPECT_EQ(cycles_to_zero(scenario.set("load", 0)), idle_cycles + 1);
}

TEST(Zero, AnOutagePausesTheClock) {
  Scenario scenario = idling();
  scenario.follow(10);
  EXPECT_EQ(scenario.fail("load").follow(200), 1);
  EXPECT_EQ(cycles_to_zero(scenario.set("load", 0)), idle_cycles - 10);
}

TEST(Zero, ATargetWhoseSignalsWentWithItsPodsWakesOnActivity) {
  Scenario scenario =
      idling("activity = 'activity'\nready = { query = 'ready', on_empty = 0 }\nbreaker.action = 'max'");
  ASSERT_LT(cycles_to_zero(scenario), 1000);
  EXPECT_EQ(scenario.empty("load").follow(100), 0);
  EXPECT_EQ(scenario.set("activity", 3).follow(), 1);
  EXPECT_EQ(scenario.decision().reason(), Reason::activity);
  EXPECT_EQ(scenario.set("load", NAN).follow(100), 1);
  EXPECT_EQ(scenario.decision().breaker, State::closed);
  EXPECT_EQ(scenario.set("ready", 1).set("load", 900).follow(), 9);
}

TEST(Zero, WithoutActivityToGoBySilenceIsAFault) {
  Scenario scenario = idling("activity = 'activity'");
  ASSERT_LT(cycles_to_zero(scenario), 1000);
  scenario.empty("load").empty("activity").follow(3);
  EXPECT_EQ(scenario.decision().breaker, State::open);
  EXPECT_EQ(scenario.set("activity", 1).follow(), 1);
}

TEST(Zero, WakingWaitsForNoCheckAndNoLimit) {
  Scenario scenario = idling("scale_up = { window = '5m', replicas = 1 }");
  ASSERT_LT(cycles_to_zero(scenario), 1000);
  EXPECT_EQ(scenario.set("load", 3000).follow(), 30);
}

/// `+` for each time at which the schedule is active.
std::string active(const std::string& schedule, std::initializer_list<const char*> times) {
  Scenario scenario(web_target(fmt::format("schedule = [{{ min = 5, {} }}]", schedule)));
  std::string result;
  for (const char* time : times) {
    scenario.at(time).cycle();
    result += scenario.decision().bounds.min == 5 ? '+' : '-';
  }
  return result;
}

TEST(Schedule, KeepsLocalTimeInWinterAndInSummer) {
  EXPECT_EQ(active("days = ['Mon'], from = '08:00', to = '18:00', timezone = 'Europe/Oslo'",
                   {"2026-01-05T07:59:59+01:00", "2026-01-05T08:00:00+01:00", "2026-01-05T17:59:59+01:00",
                    "2026-01-05T18:00:00+01:00", "2026-01-06T12:00:00+01:00", "2026-07-06T08:00:00+02:00",
                    "2026-07-06T18:00:00+02:00", "2060-07-05T08:00:00+02:00"}),
            "-++--+-+");
}

TEST(Schedule, AcrossMidnightBelongsToTheDayOnWhichItStarts) {
  EXPECT_EQ(active("days = ['sun'], from = '22:00', to = '02:00', timezone = 'Asia/Kolkata'",
                   {"2026-01-04T01:00:00+05:30", "2026-01-04T22:00:00+05:30", "2026-01-05T01:59:00+05:30",
                    "2026-01-05T02:00:00+05:30", "2026-01-05T22:00:00+05:30"}),
            "-++--");
}

TEST(Schedule, IsOnePeriodWhenTheClocksChange) {
  const std::string night = "from = '02:30', to = '04:00', timezone = 'Europe/Oslo'";
  EXPECT_EQ(
      active(night, {"2026-03-29T01:59:00+01:00", "2026-03-29T03:00:00+02:00", "2026-03-29T04:00:00+02:00"}),
      "-+-");
  EXPECT_EQ(active(night, {"2026-10-25T02:29:00+02:00", "2026-10-25T02:30:00+02:00",
                           "2026-10-25T02:10:00+01:00", "2026-10-25T04:00:00+01:00"}),
            "-++-");
}

TEST(Schedule, TheHighestCountsTheStateBeatsItAndACeilingBeatsAFloor) {
  Scenario scenario(web_target(R"(schedule = [{ min = 9, max = 20 }, { min = 5, max = 70 }]
state = { query = "state", label = "status" }
when = { draining.max = 3, inactive.min = 1 })"));
  scenario.set("current", 9).set("load", 100);
  for (const auto& [state, min, max] :
       {std::tuple("Other", 9, 70), {"Inactive", 1, 70}, {"Draining", 3, 3}}) {
    scenario.set("state", {{state, 1}}).cycle();
    EXPECT_EQ(std::pair(scenario.decision().bounds.min, scenario.decision().bounds.max), std::pair(min, max))
        << state;
  }
}

}  // namespace
}  // namespace trimtab::rules
