#include "core/notation/cron.h"

#include <gtest/gtest.h>

namespace trimtab {
namespace {

using Minute = cctz::civil_minute;

std::optional<Minute> latest(std::string_view text, Minute until) {
  return Cron::parse(text).value().latest(until);
}

TEST(Cron, GivesTheLastMinuteThatItNames) {
  const Minute sunday(2026, 1, 4, 12, 7);
  EXPECT_EQ(latest("* * * * *", sunday), sunday);
  EXPECT_EQ(latest("*/5 * * * *", sunday), Minute(2026, 1, 4, 12, 5));
  EXPECT_EQ(latest("30 8,18 * * MON-fri", sunday), Minute(2026, 1, 2, 18, 30));
  EXPECT_EQ(latest("0 9 * * 0", sunday), Minute(2026, 1, 4, 9, 0));
  EXPECT_EQ(latest("0 0 29 feb *", sunday), Minute(2024, 2, 29, 0, 0));
}

TEST(Cron, TakesEitherKindOfDayOnlyIfBothAreRestricted) {
  const Minute until(2026, 1, 14, 0, 0);
  EXPECT_EQ(latest("0 0 13 * mon", until), Minute(2026, 1, 13, 0, 0));
  EXPECT_EQ(latest("0 0 1 * mon", until), Minute(2026, 1, 12, 0, 0));
  EXPECT_EQ(latest("0 0 1 * *", until), Minute(2026, 1, 1, 0, 0));
}

TEST(Cron, RefusesWhatNamesNoTime) {
  for (const char* bad : {"", "* * * *", "* * * * * *", "60 * * * *", "5-1 * * * *", "*/0 * * * *",
                          "0 0 30 2 *", "0 0 * * someday", "1,,2 * * * *"}) {
    EXPECT_FALSE(Cron::parse(bad)) << bad;
  }
}

}  // namespace
}  // namespace trimtab
