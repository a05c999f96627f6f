#include <cmath>

#include <gmock/gmock.h>

#include "exporter/external/external_value.h"
#include "exporter/metrics/gauges.h"
#include "test/support/scenario.h"

namespace trimtab::exporter {
namespace {

using test::Scenario;
using testing::HasSubstr;
using testing::Not;

std::string record(std::string_view keys = "") {
  return fmt::format("[[record]]\nname = 'Queue:depth'\nnamespace = 'shop'\nquery = 'depth'\n{}", keys);
}

std::string gauges(const Scenario& scenario) {
  std::string text;
  GaugeTable::Position start;
  gauges_of(*scenario.snapshot()).write(start, text, text.max_size());
  return text;
}

net::Response read(const Scenario& scenario, const std::string& selector = "",
                   const std::string& name_space = "shop") {
  SnapshotStore snapshots;
  snapshots.publish(scenario.snapshot());
  snapshots.mark_ready();
  return read_metric({name_space, "queue:depth", selector}, snapshots, scenario.now().steady);
}

TEST(Record, AFaultySeriesIsHeldAndThenWithdrawn) {
  Scenario scenario(record("hold = '1m'"));
  scenario.set("depth", {{"a", 5}, {"b", 7}}).cycle();
  scenario.set("depth", {{"a", NAN}, {"b", 8}}).cycle(3);
  EXPECT_THAT(gauges(scenario), HasSubstr("Queue:depth{app=\"a\"} 5\nQueue:depth{app=\"b\"} 8\n"));
  EXPECT_THAT(gauges(scenario), HasSubstr(R"(trimtab_record_age_seconds{app="a",record="Queue:depth"} 45)"));
  EXPECT_THAT(gauges(scenario),
              HasSubstr(R"(trimtab_record_faults_total{record="Queue:depth",fault="nan"} 3)"));
  EXPECT_EQ(read(scenario).status, 200);

  scenario.cycle();
  EXPECT_THAT(gauges(scenario), Not(HasSubstr(R"(app="a")")));
  EXPECT_EQ(read(scenario).status, 503);
  EXPECT_THAT(read(scenario, "app=b").body, HasSubstr(R"("value":"8")"));
}

TEST(Record, AVanishedSeriesGoesAfterItsHoldButAnOutageIsAnError) {
  Scenario scenario(record("hold = '1m'"));
  scenario.set("depth", {{"a", 5}, {"b", 7}}).cycle();
  scenario.set("depth", {{"b", 7}}).cycle(3);
  EXPECT_EQ(read(scenario, "app=a").status, 200);
  scenario.cycle();
  EXPECT_EQ(read(scenario, "app=a").status, 404);
  EXPECT_EQ(read(scenario).status, 200);
  scenario.fail("depth").cycle(4);
  EXPECT_THAT(read(scenario).body, HasSubstr("unreachable"));
}

TEST(Record, AJumpWaitsAlsoThroughAReload) {
  Scenario scenario(record());
  scenario.set("depth", 5).cycle();
  scenario.configure(record("hold = '1h'"));
  scenario.set("depth", 500).cycle();
  EXPECT_THAT(gauges(scenario), HasSubstr("\nQueue:depth 5\n"));
  scenario.set("depth", 501).cycle();
  EXPECT_THAT(gauges(scenario), HasSubstr("\nQueue:depth 501\n"));
}

TEST(Record, CanBeReducedAndCanReadEmptyAsANumber) {
  Scenario scenario(record("reduce = 'max'\non_empty = 0\njump = false"));
  scenario.cycle();
  EXPECT_THAT(gauges(scenario), HasSubstr("\nQueue:depth 0\n"));
  scenario.set("depth", {{"a", 5}, {"b", 7}}).cycle();
  EXPECT_THAT(gauges(scenario), HasSubstr("\nQueue:depth 7\n"));
}

TEST(Record, ServesNothingThatAnHpaWouldMisread) {
  const auto served = [](std::vector<Scenario::Series> series) {
    Scenario scenario(record("valid = [-inf, inf]"));
    scenario.set("depth", std::move(series)).cycle();
    return read(scenario);
  };
  for (const double bad : {-1e-9, -5.0, double{NAN}, HUGE_VAL, 0x1p63, 1e16}) {
    EXPECT_EQ(served({{"a", bad}}).status, 503) << bad;
  }
  EXPECT_EQ(served({{"a", 5e15}, {"b", 5e15}}).status, 503);
  EXPECT_THAT(served({{"a", 0.25}}).body, HasSubstr(R"("value":"250m")"));
  EXPECT_THAT(served({{"a", 1e-9}}).body, HasSubstr(R"("value":"1m")"));
  EXPECT_THAT(served({{"a", -0.0}}).body, HasSubstr(R"("value":"0")"));
}

TEST(Record, StaysInItsNamespace) {
  Scenario scenario(record());
  scenario.set("depth", 5).cycle();
  EXPECT_EQ(read(scenario, "", "shop").status, 200);
  EXPECT_EQ(read(scenario, "", "bank").status, 404);
}

}  // namespace
}  // namespace trimtab::exporter
