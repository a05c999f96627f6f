#include "net/server/connection_limiter.h"

#include <string>

#include <gtest/gtest.h>

namespace trimtab::net {
namespace {

TEST(ConnectionLimiter, WhoeverHasSatLongestMakesRoom) {
  std::string losers;
  ConnectionLimiter::Seat outlives_them;
  ConnectionLimiter seats(2);
  const auto take = [&](char name) { return seats.take([&losers, name] { losers += name; }); };
  ConnectionLimiter::Seat first = take('a');
  ConnectionLimiter::Seat second = take('b');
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
