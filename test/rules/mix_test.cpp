#include "rules/pool/mix.h"

#include <cmath>
#include <random>

#include <gmock/gmock.h>

namespace trimtab::rules {
namespace {

using testing::ElementsAre;

/// Infinite if no mix is enough.
double lowest_cost_of_all(std::int64_t demand, std::span<const Offer> offers) {
  if (offers.empty()) {
    return demand <= 0 ? 0 : INFINITY;
  }
  double lowest = INFINITY;
  for (Replicas count = offers.front().min; count <= offers.front().max; ++count) {
    lowest =
        std::min(lowest, (count * offers.front().cost) +
                             lowest_cost_of_all(demand - (count * offers.front().size), offers.subspan(1)));
  }
  return lowest;
}

TEST(Mix, FromAColdStartItEqualsASearchOfAll) {
  std::mt19937 random(1);
  const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  for (int round = 0; round < 6000; ++round) {
    std::vector<Offer> offers;
    std::int64_t most = 0;
    for (int left = between(1, 5); left > 0; --left) {
      const int size = between(1, round % 2 == 0 ? 9 : 300);
      const Replicas min = std::max(between(-3, 2), 0);
      const std::array costs{between(0, 40) / 4.0, size * 1.0, size + 0.1};
      most +=
          std::int64_t{size} * offers
                                   .emplace_back(Offer{size, costs.at(static_cast<std::size_t>(round % 3)),
                                                       min, min + between(0, 6)})
                                   .max;
    }
    const std::int64_t demand = between(0, static_cast<int>(most) + 2);
    const Mix mix = next_mix(demand, offers, Mix(offers.size(), 0));
    for (std::size_t index = 0; index < offers.size(); ++index) {
      ASSERT_EQ(mix[index], std::clamp(mix[index], offers[index].min, offers[index].max)) << round;
    }
    ASSERT_GE(capacity_of(mix, offers), std::min(demand, most)) << round;
    ASSERT_NEAR(cost_of(mix, offers), lowest_cost_of_all(std::min(demand, most), offers), 1e-6) << round;
  }
}

/// By a table of the lowest cost for each demand, to which replicas are added in batches of 1, 2, 4 and so
/// on.
double lowest_cost_by_table(std::int64_t demand, std::span<const Offer> offers) {
  std::vector<double> lowest(static_cast<std::size_t>(demand) + 1, INFINITY);
  lowest[0] = 0;
  for (const Offer& offer : offers) {
    for (Replicas left = offer.max, batch = 1; left > 0; left -= batch, batch = std::min(2 * batch, left)) {
      for (std::int64_t amount = demand; amount > 0; --amount) {
        const auto rest = static_cast<std::size_t>(std::max<std::int64_t>(amount - (batch * offer.size), 0));
        double& own = lowest[static_cast<std::size_t>(amount)];
        own = std::min(own, lowest[rest] + (batch * offer.cost));
      }
    }
  }
  return lowest.back();
}

TEST(Mix, OfEightVariantsOfUpTo500ItIsStillTheLowest) {
  std::mt19937 random(1);
  const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  for (int round = 0; round < 45; ++round) {
    std::vector<Offer> offers;
    std::int64_t most = 0;
    while (offers.size() < 8) {
      const int size = between(2, 16);
      const std::array costs{between(1, 400) / 10.0, size * 1.0, size + 0.01};
      most +=
          std::int64_t{size} *
          offers.emplace_back(Offer{size, costs.at(static_cast<std::size_t>(round % 3)), 0, between(1, 500)})
              .max;
    }
    const std::int64_t demand = between(1, static_cast<int>(most));
    ASSERT_NEAR(cost_of(cheapest_mix(demand, offers), offers), lowest_cost_by_table(demand, offers), 1e-5)
        << round;
  }
}

TEST(Mix, TheBestPriceIsNotAlwaysTheLowestCost) {
  const std::vector<Offer> offers{{8, 7, 0, 9}, {3, 3, 0, 9}};
  EXPECT_THAT(cheapest_mix(9, offers), ElementsAre(0, 3));
  EXPECT_THAT(cheapest_mix(11, offers), ElementsAre(1, 1));
  EXPECT_THAT(cheapest_mix(16, offers), ElementsAre(2, 0));
}

TEST(Mix, RunningReplicasAreSwappedOnlyForMoreThanATenth) {
  const auto after = [](double cost, std::int64_t demand) {
    return next_mix(demand, std::vector<Offer>{{1, cost, 0, 50}, {1, 1, 0, 50}}, {0, 10});
  };
  EXPECT_THAT(after(0.9, 10), ElementsAre(0, 10));
  EXPECT_THAT(after(0.9, 12), ElementsAre(2, 10));
  EXPECT_THAT(after(0.9, 7), ElementsAre(0, 7));
  EXPECT_THAT(after(0.89, 10), ElementsAre(10, 0));
}

}  // namespace
}  // namespace trimtab::rules
