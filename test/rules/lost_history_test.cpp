#include <map>
#include <string>

#include <gtest/gtest.h>

#include "test/support/scenario.h"

namespace trimtab::rules {
namespace {

/// The count is known whatever the store has. With a cycle of 15 s, a range of a minute is four.
test::Scenario on_query(const std::string& query, const std::string& keys,
                        const std::string& signal_keys = "") {
  test::Scenario scenario(
      fmt::format("[[target]]\nname = 'web'\ncurrent = 'vector(10)'\nmax = 50\n{}\n[[target.signal]]\nname = "
                  "'load'\nquery = '{}'\nper_replica = 100\njump = false\n{}",
                  keys, query, signal_keys));
  scenario.set("vector(10)", 10);
  return scenario;
}

constexpr const char* a_rate = "rate(requests[1m])";

TEST(LostHistory, AnEmptyStoreIsNoIdlePast) {
  for (const std::string query : {"load", "load or vector(0)"}) {
    test::Scenario scenario = on_query(query, "min = 0", "on_empty = 0");
    (query == "load" ? scenario : scenario.set(query, 0)).cycle(100);
    scenario.restart(test::Scenario::Past::readable);
    EXPECT_EQ(scenario.cycle(test::window_cycles), 10) << query;
    EXPECT_EQ(scenario.decision().reason(), Reason::starting);
    EXPECT_EQ(scenario.cycle(), 0);
  }
}

TEST(LostHistory, NorIsAHoleInIt) {
  test::Scenario scenario = on_query("load", "min = 0", "on_empty = 0");
  scenario.set("load", 1000).cycle(20);
  scenario.empty("load").cycle(30);
  scenario.restart(test::Scenario::Past::readable);
  EXPECT_EQ(scenario.cycle(test::window_cycles), 10);
}

TEST(LostHistory, ARecordedZeroIsAnIdlePast) {
  test::Scenario scenario = on_query("load", "min = 0", "on_empty = 0");
  scenario.set("load", 0).cycle(100);
  scenario.restart(test::Scenario::Past::readable);
  EXPECT_EQ(scenario.cycle(), 0);
}

TEST(LostHistory, NothingFallsUntilTheRangeHasFilledAfterAGap) {
  const std::map<std::string, std::string> keys_by_gap{
      {"unanswered", ""}, {"empty", ""}, {"on_empty", "on_empty = 0"}, {"fallback", "fallback = 'spare'"}};
  for (const auto& [gap, keys] : keys_by_gap) {
    test::Scenario scenario = on_query(a_rate, test::no_window, keys);
    scenario.set("spare", 1000).set(a_rate, 1000).cycle(10);
    (gap == "unanswered" ? scenario.fail(a_rate) : scenario.empty(a_rate));
    EXPECT_EQ(scenario.cycle(2), 10) << gap;
    for (const double filled : {250, 500, 750, 800}) {
      EXPECT_EQ(scenario.set(a_rate, filled).cycle(), 10) << gap;
    }
    EXPECT_EQ(scenario.cycle(), 8) << gap;
  }
}

TEST(LostHistory, NorAfterAStartBesideAStoreThatIsYoungerThanTheRange) {
  test::Scenario scenario = on_query(a_rate, test::no_window, "on_empty = 0");
  scenario.cycle(10);
  scenario.set(a_rate, 250).cycle();
  scenario.restart(test::Scenario::Past::readable);
  EXPECT_EQ(scenario.set(a_rate, 500).cycle(3), 10);
  EXPECT_EQ(scenario.decision().reason(), Reason::recovery_hold);
  EXPECT_EQ(scenario.cycle(), 5);
}

TEST(LostHistory, NeitherASkippedCycleNorAStartInTheOutageHidesAGap) {
  for (const int cycles_before : {10, 0}) {
    test::Scenario scenario = on_query(a_rate, test::no_window);
    scenario.set(a_rate, 1000).cycle(cycles_before);
    scenario.fail(a_rate).cycle(2);
    scenario.fail(a_rate, FaultKind::skipped).cycle();
    EXPECT_EQ(scenario.set(a_rate, 500).cycle(4), 10);
    EXPECT_EQ(scenario.cycle(), 5);
  }
}

TEST(LostHistory, GapsThatKeepComingDoNotHoldTheCountForGood) {
  test::Scenario scenario = on_query("rate(requests[2m])", test::no_window);
  scenario.set("rate(requests[2m])", 1000).cycle(10);
  for (int blip = 0; blip < 3; ++blip) {
    scenario.fail("rate(requests[2m])", FaultKind::stale).cycle();
    scenario.set("rate(requests[2m])", 400).cycle(5);
  }
  EXPECT_EQ(scenario.decision().counts->desired, 4);
}

}  // namespace
}  // namespace trimtab::rules
