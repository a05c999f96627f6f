#include "replay/model/stock_hpa.h"

#include <cmath>

#include <gmock/gmock.h>

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;
using Kind = StockHpa::Kind;

class Scaled {
 public:
  explicit Scaled(Replicas count, Duration startup = {}) : workload_(count, startup), hpa_(count, now_) {}

  Replicas sync(const std::vector<StockHpa::Metric>& metrics, int times = 1) {
    for (int done = 0; done < times; ++done, now_ += 15s) {
      workload_.advance(now_);
      hpa_.run(metrics, {1, 200}, now_, workload_);
    }
    return workload_.count();
  }
  Replicas want(std::optional<double> count, int times = 1) { return sync({{Kind::total, 1, count}}, times); }

 private:
  Instant now_{1h};
  Workload workload_;
  StockHpa hpa_;
};

constexpr int beyond_the_window = 21;

TEST(StockHpa, HasADeadBandOfTenPercent) {
  for (const auto& [current, wanted, result] : {std::tuple(9, 10, 10),
                                                {9, 8, 8},
                                                {10, 11, 10},
                                                {10, 9, 10},
                                                {100, 110, 100},
                                                {100, 111, 111},
                                                {100, 90, 100},
                                                {100, 89, 89}}) {
    EXPECT_EQ(Scaled(current).want(wanted, beyond_the_window), result) << current << " to " << wanted;
  }
}

TEST(StockHpa, AtMostDoubles) {
  Scaled scaled(1);
  for (const Replicas count : {4, 8, 16, 20}) {
    EXPECT_EQ(scaled.want(20), count);
  }
}

TEST(StockHpa, FallsAfterFiveMinutes) {
  Scaled scaled(10);
  scaled.want(10);
  EXPECT_EQ(scaled.want(2, 19), 10);
  EXPECT_EQ(scaled.want(2), 2);
}

TEST(StockHpa, BelievesBadValues) {
  EXPECT_EQ(Scaled(10).want(NAN, beyond_the_window), 1);
  EXPECT_EQ(Scaled(10).want(-5, beyond_the_window), 200);
  EXPECT_EQ(Scaled(10).want(INFINITY, beyond_the_window), 200);
  EXPECT_EQ(Scaled(10).want(std::nullopt, beyond_the_window), 10);
}

TEST(StockHpa, WithOneMetricFailedOnlyRises) {
  EXPECT_EQ(Scaled(10).sync({{Kind::total, 1, 2}, {Kind::total, 1, {}}}, beyond_the_window), 10);
  EXPECT_EQ(Scaled(10).sync({{Kind::total, 1, 15}, {Kind::total, 1, {}}}), 15);
}

TEST(StockHpa, ALevelMultipliesTheReadyReplicas) {
  Scaled scaled(10, 1min);
  EXPECT_EQ(scaled.sync({{Kind::level, 100, 150}}, 4), 15);
  EXPECT_EQ(scaled.sync({{Kind::level, 100, 150}}), 23);
}

TEST(Workload, AFallTakesThoseThatAreStillStarting) {
  const Instant start(1h);
  Workload workload(2, 1min);
  workload.scale(5, start);
  workload.scale(9, start + 30s);
  workload.scale(4, start + 59s);
  EXPECT_EQ(workload.ready(), 2);
  workload.advance(start + 1min);
  EXPECT_EQ(workload.ready(), 4);
  workload.scale(1, start + 2min);
  EXPECT_EQ(workload.ready(), 1);
}

}  // namespace
}  // namespace trimtab::replay
