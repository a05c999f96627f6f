#include "net/server/connection_limiter.h"

#include <array>
#include <string>
#include <vector>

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

TEST(SharedPlaces, ThoseWithOneKeyTakeOnePlaceAndLoseItTogether) {
  std::string losers;
  const std::array<char, 3> keys{};
  SharedPlaces places(2);
  std::vector<ConnectionLimiter::Seat> seats;
  const auto take = [&](std::size_t key, char name) {
    seats.push_back(places.take(&keys.at(key), [&losers, name] { losers += name; }));
  };
  take(0, 'a');
  take(1, 'b');
  take(1, 'c');
  take(0, 'd');
  EXPECT_EQ(losers, "");
  take(2, 'e');
  EXPECT_EQ(losers, "bc");
  seats.pop_back();
  take(1, 'f');
  EXPECT_EQ(losers, "bc");
}

}  // namespace
}  // namespace trimtab::net
