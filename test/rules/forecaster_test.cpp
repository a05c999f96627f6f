#include "rules/forecast/forecaster.h"

#include <cmath>
#include <functional>
#include <memory>
#include <numbers>
#include <random>

#include <gtest/gtest.h>

#include "rules/forecast/spike_filter.h"

namespace trimtab::rules {
namespace {

constexpr Minute hour = minutes_in_an_hour;
constexpr Minute day = minutes_in_a_day;
/// A start-up of three minutes, at the default risk and window.
constexpr Reach usual_reach{4, 15};
constexpr double usual_risk = 0.005;

using Load = std::function<double(Minute)>;

/// It is `base`, and three times that for twenty minutes from `start` on each day.
double bursty(Minute minute, Minute start = 9 * hour, double base = 10) {
  return minute % day >= start && minute % day < start + 20 ? 3 * base : base;
}

class Forecasting : public testing::Test {
 protected:
  /// Gives what it wants once it has learned that minute, under 2% of noise.
  double run_to(Minute last, const Load& load) {
    for (; next <= last; ++next) {
      forecaster->learn(next, load(next) * (1 + std::normal_distribution(0.0, noise)(random)), usual_reach);
    }
    return forecaster->outlook()->expected + forecaster->margin(usual_risk);
  }

  std::unique_ptr<Forecaster> forecaster = std::make_unique<Forecaster>();
  Minute next = 0;
  double noise = 0.02;
  std::mt19937 random{1};
  const Load usual = [](Minute minute) { return bursty(minute); };
};

TEST_F(Forecasting, BeginsAsAMarginOverTheLoad) {
  EXPECT_NEAR(run_to(0, usual), 11.6, 0.5);
}

TEST_F(Forecasting, IsAheadOfADailyBurstAndLowBetweenThem) {
  EXPECT_LT(run_to((3 * day) + (8 * hour), usual), 12);
  EXPECT_GT(run_to((3 * day) + (9 * hour) - usual_reach.horizon, usual), 29);
  EXPECT_LT(run_to((3 * day) + (12 * hour), usual), 12);
}

TEST_F(Forecasting, FollowsTheClocksForwardAndBackAfterOneDay) {
  const Load changing = [](Minute minute) {
    return bursty(minute, minute >= 8 * day && minute < 18 * day ? 8 * hour : 9 * hour);
  };
  for (const auto& [first_day, start, before] :
       {std::tuple(9, 8 * hour, 9 * hour), {19, 9 * hour, 8 * hour}}) {
    for (Minute midnight = first_day * day; midnight < (first_day + 7) * day; midnight += day) {
      for (const Minute time : {8 * hour, 9 * hour}) {
        const double wanted = run_to(midnight + time - usual_reach.horizon, changing);
        EXPECT_TRUE(time == start ? wanted > 29 : wanted < 20)
            << wanted << " on day " << midnight / day << " at " << time << ", not " << before;
      }
    }
  }
}

TEST_F(Forecasting, ComesDownOnAHolidayAndIsAheadOfMostOfTheNextDaysBurst) {
  const Load load = [](Minute minute) { return minute / day == 8 ? 2 : bursty(minute); };
  EXPECT_LT(run_to((8 * day) + (6 * hour), load), 4);
  EXPECT_LT(run_to((8 * day) + (9 * hour) - usual_reach.horizon, load), 18);
  EXPECT_GT(run_to((9 * day) + (9 * hour) - usual_reach.horizon, load), 26);
}

TEST_F(Forecasting, ScalesTheBurstToALastingChangeOfLevel) {
  const Load load = [](Minute minute) { return bursty(minute, 9 * hour, minute < 8 * day ? 10 : 15); };
  EXPECT_GT(run_to((8 * day) + (9 * hour) - usual_reach.horizon, load), 40);
}

TEST_F(Forecasting, DoesNotRepeatOneDaysSurge) {
  for (const double surge : {30.0, 1000.0}) {
    forecaster = std::make_unique<Forecaster>();
    next = 0;
    const Load load = [&](Minute minute) { return minute / day == 5 && bursty(minute) > 10 ? surge : 10; };
    for (const Minute midnight : {6 * day, 12 * day}) {
      EXPECT_LT(run_to(midnight + (9 * hour) - usual_reach.horizon, load), surge < 100 ? 16 : 25) << surge;
    }
  }
}

TEST_F(Forecasting, FallsShortAboutAsOftenAsItsRiskSays) {
  noise = 0;
  for (const double risk : {0.05, 0.005}) {
    Forecaster& own = *(forecaster = std::make_unique<Forecaster>());
    std::vector<double> wanted;
    int short_minutes = 0;
    for (Minute minute = 0; minute < 21 * day; ++minute) {
      const double load = 100 + (30 * std::sin(2 * std::numbers::pi * static_cast<double>(minute) / day)) +
                          std::normal_distribution(0.0, 5.0)(random);
      if (minute >= 7 * day) {
        const auto ready =
            std::span(wanted).last(usual_reach.horizon + usual_reach.window - 1).first(usual_reach.window);
        short_minutes += load > std::ranges::max(ready) ? 1 : 0;
      }
      own.learn(minute, load, usual_reach);
      wanted.push_back(std::max(load, own.outlook()->expected + own.margin(risk)));
    }
    EXPECT_LT(short_minutes, 1.3 * risk * 14 * day);
    EXPECT_GT(short_minutes, 0.3 * risk * 14 * day);
  }
}

TEST_F(Forecasting, FadesOutUnderAConstantLoadWhateverCameBefore) {
  for (int story = 0; story < 10; ++story) {
    forecaster = std::make_unique<Forecaster>();
    next = 0;
    noise = std::uniform_real_distribution(0.001, 0.3)(random);
    run_to(std::uniform_int_distribution<Minute>(0, 8 * day)(random), usual);
    noise = 1e-9;
    const Load constant = [](Minute) { return 10.5; };
    run_to(next + (3 * day * days_in_a_week), constant);
    for (const Minute end = next + day; next < end;) {
      ASSERT_LT(run_to(next, constant), 11) << story;
    }
  }
}

TEST(LoadLog, KeepsAWeekWithItsGaps) {
  const auto log = std::make_unique<LoadLog>();
  for (const auto& [minute, load] : {std::pair<Minute, double>(-1, 0), {0, 7}, {2, 1234.5678}, {3, 1e300}}) {
    log->add(minute, load);
  }
  EXPECT_EQ(log->at(-1), 0);
  EXPECT_EQ(log->peak(-5, 7), 7);
  EXPECT_EQ(log->at(1), std::nullopt);
  EXPECT_NEAR(log->at(2).value(), 1234.5678, 0.5);
  EXPECT_GE(log->at(3), 1e6);
  log->add(LoadLog::length + 1, 1);
  EXPECT_EQ(log->at(0), std::nullopt);
  EXPECT_EQ(log->known(), 3);
}

/// The minutes with a spike that are believed.
std::vector<Minute> believed_spikes(Duration confirm) {
  SpikeFilter filter;
  std::vector<Minute> high;
  const auto take = [&](SpikeFilter::Sample sample) {
    if (sample.load > 5) {
      high.push_back(sample.minute);
    }
  };
  for (Minute minute = 0; minute < 2 * day; ++minute) {
    const bool is_high = minute % day == 100 || minute == 200 || minute == 300 || minute == 301;
    filter.pass({minute, is_high ? 500.0 : 5.0}, {4, confirm}, take);
  }
  return high;
}

TEST(SpikeFilter, LeavesOutAnUnconfirmedJumpUnlessItComesEachDay) {
  EXPECT_EQ(believed_spikes(std::chrono::seconds(15)), (std::vector<Minute>{300, 301, day + 100}));
  EXPECT_EQ(believed_spikes(std::chrono::minutes(10)), (std::vector<Minute>{day + 100}));
}

}  // namespace
}  // namespace trimtab::rules
