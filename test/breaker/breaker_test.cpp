#include "breaker/breaker.h"

#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include "breaker/screen.h"

namespace trimtab::breaker {
namespace {

using namespace std::chrono_literals;

/// `x` is a cycle with a NaN, `j` one with a jump and `.` a clean one; gives the first letter of the state
/// after each.
std::string states(std::string_view cycles, const Settings& settings = {}) {
  Breaker breaker;
  std::string result;
  for (const char cycle : cycles) {
    if (cycle != '.') {
      breaker.record_faults(only(cycle == 'x' ? FaultKind::nan : FaultKind::jump), settings, {});
    } else {
      breaker.record_clean(settings, {});
    }
    result += name(breaker.state()).front();
  }
  return result;
}

TEST(Breaker, ABlipOnlyMakesItSuspect) {
  EXPECT_EQ(states(".x...x..."), "cssscsssc");
}

TEST(Breaker, OpensAndRecovers) {
  EXPECT_EQ(states("xxxx...."), "ssoorrcc");
}

TEST(Breaker, FaultsNeedNotBeInARow) {
  EXPECT_EQ(states("x..x.x"), "ssssso");
}

TEST(Breaker, AFaultWhileRecoveringReopensIt) {
  EXPECT_EQ(states("xxx..x..."), "ssorrorrc");
}

TEST(Breaker, OnlyTheListedFaultsOpenIt) {
  EXPECT_EQ(states("jjjjxjx"), "sssssss");
  EXPECT_EQ(states("xxxxjjj", {.on = only(FaultKind::jump)}), "sssssso");
}

TEST(Breaker, ThresholdsOfOne) {
  EXPECT_EQ(states("x.x.", {.trip_after = 1, .close_after = 1}), "ococ");
}

TEST(Breaker, ReportsAnOutageOnlyIfItOpened) {
  for (const auto& [trip_after, outage] : {std::pair(1, 40s), {2, 0s}}) {
    const Settings settings{.trip_after = trip_after, .close_after = 1};
    Breaker breaker;
    breaker.record_faults(only(FaultKind::nan), settings, Instant(10s));
    EXPECT_EQ(breaker.record_clean(settings, Instant(50s)), outage);
  }
}

std::string_view fault_of(const Verdict& verdict) {
  return verdict ? "none" : name(verdict.error().kind);
}

TEST(Screen, NamesEachFault) {
  const auto fault_in = [](const std::vector<double>& values, Screen screen = {}) {
    return fault_of(judge(values, screen));
  };
  EXPECT_EQ(fault_in({0}), "none");
  EXPECT_EQ(fault_in({1e15}), "none");
  EXPECT_EQ(fault_in({}), "empty");
  EXPECT_EQ(fault_in({1, 1}), "ambiguous");
  EXPECT_EQ(fault_in({NAN}), "nan");
  EXPECT_EQ(fault_in({-HUGE_VAL}), "infinite");
  EXPECT_EQ(fault_in({HUGE_VAL}, {.highest = HUGE_VAL}), "infinite");
  EXPECT_EQ(fault_in({-1e-9}), "out_of_range");
  EXPECT_EQ(fault_in({0x1p63}), "out_of_range");
  EXPECT_EQ(fault_in({4}, {.lowest = 5, .highest = 9}), "out_of_range");
}

TEST(Screen, ACountIsWholeAndFits) {
  EXPECT_EQ(judge_count(0), 0);
  for (const double value : {2.5, -1.0, 0x1p31}) {
    EXPECT_EQ(fault_of(judge_count(value)), "out_of_range") << value;
  }
}

TEST(Screen, ReducesOnlyGoodValues) {
  const std::vector<double> values{1, 5, 3};
  for (const auto& [reduce, result] :
       {std::pair(Reduce::sum, 9), {Reduce::max, 5}, {Reduce::min, 1}, {Reduce::avg, 3}}) {
    EXPECT_EQ(judge(values, {.reduce = reduce}), result);
    EXPECT_EQ(fault_of(judge(std::vector<double>{1, NAN}, {.reduce = reduce})), "nan");
  }
  EXPECT_EQ(judge(std::vector<double>{1, NAN}, {.reduce = Reduce::sum, .on_nan = 2}), 3);
  EXPECT_EQ(fault_of(judge(std::vector{1e308, 1e308}, {.highest = HUGE_VAL, .reduce = Reduce::sum})),
            "infinite");
}

TEST(Screen, TheNewestTimestampCounts) {
  const auto age_of = [](const std::vector<double>& timestamps) {
    const auto found = judge_age(timestamps, 2min, WallTime(1000s));
    return found ? name(found->kind) : "none";
  };
  EXPECT_EQ(age_of({0, 880}), "none");
  EXPECT_EQ(age_of({879}), "stale");
  EXPECT_EQ(age_of({}), "stale");
  EXPECT_EQ(age_of({NAN}), "stale");
  EXPECT_EQ(age_of({1000e3}), "out_of_range");
}

}  // namespace
}  // namespace trimtab::breaker
