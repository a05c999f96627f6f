#include "daemon/cadence.h"

#include <gtest/gtest.h>

namespace trimtab::daemon {
namespace {

using namespace std::chrono_literals;

constexpr Duration interval = 15s;

Moment at(Duration time, Duration clock_error = {}) {
  return {Instant(1h + time), WallTime(time + clock_error)};
}

TEST(Cadence, TheFirstCycleReadsTheLastTickAndHasAWholeInterval) {
  Cadence cadence;
  const auto cycle = cadence.begin(at(44s), interval);
  EXPECT_EQ(cycle.time, at(30s));
  EXPECT_EQ(cycle.allowed, interval);
  EXPECT_EQ(cadence.wait(at(44100ms), interval), 900ms);
}

TEST(Cadence, ACycleThatRunsToItsDeadlineCostsNoCycle) {
  Cadence cadence;
  EXPECT_EQ(cadence.begin(at(30002ms), interval).allowed, 14998ms);
  EXPECT_EQ(cadence.wait(at(30002ms), interval), 14998ms);
  EXPECT_EQ(cadence.wait(at(45001ms), interval), 0ms);
  EXPECT_EQ(cadence.begin(at(45001ms, 1ms), interval).time, at(45s));
}

TEST(Cadence, MissedCyclesAreSkipped) {
  Cadence cadence;
  cadence.begin(at(30s), interval);
  EXPECT_EQ(cadence.begin(at(307s), interval).time, at(300s));
  EXPECT_EQ(cadence.wait(at(308s), interval), 7s);
}

TEST(Cadence, SettingTheWallClockDoesNotMoveSteadyTime) {
  for (const Duration step : {Duration(24h), Duration(-24h)}) {
    Cadence cadence;
    cadence.begin(at(48h), interval);
    EXPECT_EQ(cadence.begin(at(48h + interval, step), interval).time, at(48h + interval, step));
    EXPECT_EQ(cadence.wait(at(48h + interval + 1s, step), interval), 14s);
  }
}

TEST(Cadence, ALongerIntervalNeverReadsThePast) {
  Cadence cadence;
  cadence.begin(at(330s), interval);
  EXPECT_EQ(cadence.begin(at(331s), 5min).time, at(330s));
  EXPECT_EQ(cadence.wait(at(332s), 5min), 268s);
}

}  // namespace
}  // namespace trimtab::daemon
