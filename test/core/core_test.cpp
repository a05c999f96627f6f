#include <array>

#include <gtest/gtest.h>

#include "core/notation/duration.h"
#include "core/text.h"
#include "core/time.h"

namespace trimtab {
namespace {

using namespace std::chrono_literals;

TEST(Duration, ReadsAndWritesPrometheusNotation) {
  for (const auto& [text, length] :
       std::initializer_list<std::pair<std::string_view, Duration>>{{"0s", 0s},
                                                                    {"500ms", 500ms},
                                                                    {"1m30s", 90s},
                                                                    {"1m5ms", 60005ms},
                                                                    {"1y1w1d1h", (373 * 24h) + 1h}}) {
    EXPECT_EQ(parse_duration(text).value(), length) << text;
    EXPECT_EQ(format_duration(length), text);
  }
  EXPECT_EQ(parse_duration("0").value(), 0s);
  EXPECT_EQ(parse_duration("90m").value(), 90min);
}

TEST(Duration, RefusesAnythingElse) {
  for (const char* text : {"", "5", "s", "-5s", "1.5s", "5 s", "5S", "30s1m", "1s1s", "1ms1ms", "5sec",
                           "101y", "99999999999999999999s", "9223372036854775807s"}) {
    EXPECT_FALSE(parse_duration(text)) << text;
  }
}

TEST(Time, IsWrittenInUtc) {
  const WallTime time(1767323045678ms);
  EXPECT_EQ(format_rfc3339(time), "2026-01-02T03:04:05Z");
  EXPECT_EQ(format_time_of_day(time), "03:04:05 UTC");
}

TEST(Text, PrintableKeepsOneLineOfValidUtf8) {
  EXPECT_EQ(printable("café\n\x1b[31m\xff\xc3"), "café\\x0a\\x1b[31m\\xff\\xc3");
  EXPECT_EQ(printable("ééé", 3), "éé...");
}

TEST(Text, NumbersAreForPeople) {
  EXPECT_EQ(format_number(1150), "1150");
  EXPECT_EQ(format_number(0.1 + 0.2), "0.3");
  EXPECT_EQ(format_number(12345678.9), "12345679");
  EXPECT_EQ(format_number(0x1p63), "9.22337e+18");
}

TEST(Text, FindsTheNearestWord) {
  constexpr std::array<std::string_view, 5> keys{"max", "min", "per_replica", "scale_down", "namespace"};
  EXPECT_EQ(nearest("per_replicas", keys), "per_replica");
  EXPECT_EQ(nearest("mni", keys), "min");
  EXPECT_EQ(nearest("scaleDown", keys), "scale_down");
  EXPECT_EQ(nearest("maxReplicas", keys), "max");
}

}  // namespace
}  // namespace trimtab
