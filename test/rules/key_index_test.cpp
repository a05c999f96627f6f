#include "rules/key_index.h"

#include <gtest/gtest.h>

namespace trimtab::rules {
namespace {

TEST(KeyIndex, KeepsItsNumbersAsItGrows) {
  KeyIndex index;
  EXPECT_EQ(index.find({"", ""}), std::nullopt);
  for (int round = 0; round < 2; ++round) {
    for (std::size_t number = 0; number < 1000; ++number) {
      ASSERT_EQ(index.add({"n", std::to_string(number)}), number);
    }
  }
  EXPECT_EQ(index.find({"n", "17"}), 17);
  EXPECT_EQ(index[999].name, "999");
  EXPECT_EQ(index.find({"n1", "7"}), std::nullopt);
}

}  // namespace
}  // namespace trimtab::rules
