#include "replay/rule_test/notation.h"

#include <gmock/gmock.h>

#include "core/text.h"
#include "replay/trace/times.h"

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::string expanded(std::string_view text) {
  const auto series = parse_series(text, {WallTime(1h), 1s});
  if (!series) {
    return series.error().message;
  }
  std::vector<std::string> values;
  for (WallTime time(1h); time < series->end(); time += 1s) {
    const Cell cell = series->at(time);
    const auto* fault = std::get_if<FaultKind>(&cell);
    const auto* number = std::get_if<double>(&cell);
    values.push_back(number != nullptr ? fmt::format("{}", *number)
                                       : std::string(fault != nullptr ? name(*fault) : "_"));
  }
  return join(values, " ");
}

TEST(Notation, ExpandsAsPromtoolDoes) {
  EXPECT_EQ(expanded("-2+4x3"), "-2 2 6 10");
  EXPECT_EQ(expanded(" 1-2x4\n"), "1 -1 -3 -5 -7");
  EXPECT_EQ(expanded("1x4"), "1 1 1 1 1");
  EXPECT_EQ(expanded("1 _x3 stale"), "1 _ _ _ _");
  EXPECT_EQ(expanded("1e+2+1e-1x1 NaN +Inf -Inf _x0 5x0"), "100 100.1 nan inf -inf 5");
  EXPECT_EQ(expanded("unreachablex1 partial"), "unreachable unreachable partial");
}

TEST(Notation, RefusesWhatItCannotRead) {
  for (const char* term : {"1+2", "x3", "1x", "1,5", "1x-2", "1++2x3x4", "ten", "0x1p3"}) {
    EXPECT_THAT(expanded(std::string("1 ") + term), HasSubstr(quote(term) + " is not a term"));
  }
  EXPECT_EQ(expanded(" "), "the series has no values");
  EXPECT_THAT(expanded("1x99999999999999999999999"), HasSubstr("fewer than 10000000 values"));
}

TEST(Times, AFlagMayCountBackFromNow) {
  const WallTime now(1000h);
  for (const char* text : {"now-7d", "-7d", "7d"}) {
    EXPECT_EQ(parse_time(text, cctz::utc_time_zone(), now).value(), now - 168h);
  }
  EXPECT_EQ(parse_time("1970-01-02", cctz::fixed_time_zone(1h), now).value(), WallTime(23h));
  EXPECT_FALSE(parse_time("yesterday", cctz::utc_time_zone(), now));
}

}  // namespace
}  // namespace trimtab::replay
