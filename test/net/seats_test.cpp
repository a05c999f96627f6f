#include "net/seats.h"

#include <string>

#include <gtest/gtest.h>

namespace trimtab::net {
namespace {

TEST(Seats, WhoeverHasSatLongestMakesRoom) {
  std::string losers;
  Seats::Seat outlives_them;
  Seats seats(2);
  const auto take = [&](char name) { return seats.take([&losers, name] { losers += name; }); };
  Seats::Seat first = take('a');
  Seats::Seat second = take('b');
  second.reset();
  second = take('c');
  EXPECT_EQ(losers, "");
  outlives_them = take('d');
  EXPECT_EQ(losers, "a");
  first.reset();
  first = take('e');
  EXPECT_EQ(losers, "ac");
}

}  // namespace
}  // namespace trimtab::net
