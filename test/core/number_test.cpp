#include "core/number.h"

#include <cstdint>

#include <gtest/gtest.h>

namespace trimtab {
namespace {

TEST(Number, IsAllOfTheTextAndFitsItsType) {
  EXPECT_EQ(parse_number<std::uint16_t>("65535"), 65535);
  EXPECT_EQ(parse_number<double>("-1.5e3"), -1500);
  for (const char* text : {"", "65536", "-1", "+1", " 1", "1 ", "1.0", "0x1"}) {
    EXPECT_FALSE(parse_number<std::uint16_t>(text)) << text;
  }
}

TEST(Number, IsTakenOffTheFront) {
  std::string_view text = "1.5+2";
  EXPECT_EQ(take_number<double>(text), 1.5);
  EXPECT_FALSE(take_number<double>(text));
  EXPECT_EQ(text, "+2");
}

}  // namespace
}  // namespace trimtab
