#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "replay/explain/lead_in.h"
#include "replay/explain/publications.h"
#include "test/support/scenario.h"

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;

constexpr WallTime asked_cycle(24h * 365);

/// The gauges of one instance, from a Prometheus that gives each series' last sample.
class Published : public testing::Test {
 protected:
  /// Its times are counted from `asked_cycle`.
  struct Scrape {
    Duration taken;
    /// Absent where the process's series are not recorded.
    std::optional<Duration> last_cycle_ended;
    double desired;
    std::string reason = "signal";
  };

  static double unix_time(Duration offset) { return to_seconds((asked_cycle + offset).time_since_epoch()); }

  rules::Answer answer(const std::string& promql, WallTime time) const {
    std::map<Labels, double> series;
    const Labels own{{"instance", "a:9789"}};
    for (const Scrape& scrape : scrapes) {
      if (asked_cycle + scrape.taken > time) {
        break;
      }
      if (promql.starts_with("timestamp(")) {
        series[{{"instance", "a:9789"}, {"reason", scrape.reason}}] = unix_time(scrape.taken);
      } else if (promql.starts_with("trimtab_desired_replicas")) {
        series[own] = scrape.desired;
      } else if (promql.starts_with("trimtab_last_cycle") && scrape.last_cycle_ended) {
        series[own] = unix_time(*scrape.last_cycle_ended);
      }
    }
    rules::Answer::Builder result;
    for (const auto& [labels, value] : series) {
      result.add_series(pack_labels(labels), value);
    }
    return std::move(result).build();
  }

  query::HistoryPiece fetch(const query::Plan& plan, const Period& period) const {
    query::HistoryPiece piece{moment_at(period.first), period.interval, static_cast<int>(period.cycles)};
    for (query::RequestId id = 0; id < plan.id_limit(); ++id) {
      auto range = std::make_shared<query::RangeAnswers>();
      for (int cycle = 0; cycle < piece.cycles; ++cycle) {
        range->steps.emplace_back().push_back(answer(plan.request(id).promql, period.time_of(cycle)));
      }
      piece.ranges[id] = range;
    }
    return piece;
  }

  /// Beside a reconstruction that has 4 in the cycle before, 10 in the cycle itself, and 12 in the next.
  render::Publication compared() const {
    const OwnGauges gauges(std::bind_front(&Published::fetch, this), "");
    return compare(read_samples(gauges, {{"shop", "web"}}, asked_cycle, 15s).value().at(0),
                   {{asked_cycle - 15s, {4, "signal"}},
                    {asked_cycle, {10, "signal"}},
                    {asked_cycle + 15s, {12, "signal"}}});
  }

  void expect(Duration cycle, double desired, std::optional<bool> agrees) const {
    const render::Publication published = compared();
    EXPECT_EQ(published.cycle, asked_cycle + cycle);
    EXPECT_EQ(published.said.desired, desired);
    EXPECT_EQ(published.agrees(), agrees);
  }

  std::vector<Scrape> scrapes;
};

TEST_F(Published, IsWhatWasScrapedAfterTheCycle) {
  scrapes = {{-8s, -14s, 4}, {7s, 1s, 10}, {22s, 16s, 12}};
  expect(0s, 10, true);
}

TEST_F(Published, IsFoundInTheNextCycleIfScrapesComeWhileOneIsUnderWay) {
  scrapes = {{100ms, -14s, 4}, {15100ms, 1s, 10}};
  expect(0s, 10, true);
}

TEST_F(Published, MayBeOfTheCycleThatWasUnderWay) {
  scrapes = {{500ms, -14s, 10}};
  expect(0s, 10, true);
}

TEST_F(Published, IsComparedWithItsOwnCycleIfScrapesAreRare) {
  scrapes = {{-8s, -14s, 4}, {22s, 16s, 12}};
  expect(-15s, 4, true);
}

TEST_F(Published, GoesByTheSamplesTimeWithoutTheSeriesOfTheProcess) {
  scrapes = {{-15s, {}, 4}, {0s, {}, 10}, {15s, {}, 12}};
  expect(0s, 10, true);
}

TEST_F(Published, DiffersEvenIfAnotherCycleHadThatCount) {
  scrapes = {{7s, 1s, 4}};
  expect(0s, 4, false);
}

TEST_F(Published, HasTheNewestReasonWhereNoneWasMarkedStale) {
  scrapes = {{-15s, {}, 4, "tolerance"}, {0s, {}, 10, "pinned"}};
  EXPECT_EQ(compared().said.reason, "pinned");
  expect(0s, 10, false);
}

TEST_F(Published, IsNotComparedFromBeforeTheReconstruction) {
  scrapes = {{-53s, -59s, 4}};
  expect(-60s, 4, std::nullopt);
}

Duration lead_in_for(std::string_view keys, const std::vector<std::optional<WallTime>>& starts = {}) {
  std::vector<GaugeSample> samples;
  samples.reserve(starts.size());
  for (const std::optional<WallTime>& started : starts) {
    samples.push_back({.started = started});
  }
  const Period period = lead_in(test::Scenario(test::web_target(keys)).configured(), asked_cycle, samples);
  EXPECT_EQ(period.last(), asked_cycle);
  return asked_cycle - period.first;
}

TEST(LeadIn, OutlastsWindowsAndDeferrals) {
  EXPECT_EQ(lead_in_for(""), 1h);
  EXPECT_GT(lead_in_for("scale_down.window = '3h'\n"), 6h);
  EXPECT_GT(lead_in_for("rollout = 'rollout'\nscale_down.max_defer = '4h'\n"), 4h);
}

TEST(LeadIn, BeginsWithTheFirstCycleOfTheOldestInstance) {
  EXPECT_EQ(lead_in_for("", {asked_cycle - 20s, asked_cycle - 50s}), 1min);
  EXPECT_EQ(lead_in_for("", {asked_cycle - 20s, std::nullopt}), 1h);
  EXPECT_EQ(lead_in_for("", {asked_cycle - 48h}), 1h);
  EXPECT_EQ(lead_in_for("", {asked_cycle + 20s}), 0s);
}

}  // namespace
}  // namespace trimtab::replay
