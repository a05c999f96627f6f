#include <gmock/gmock.h>

#include "render/explanation.h"
#include "test/support/scenario.h"

namespace trimtab::test {
namespace {

using namespace std::chrono_literals;
using rules::Reason;
using testing::HasSubstr;

constexpr int cycles_in_a_minute = 4;
constexpr int cycles_in_an_hour = 240;

Scenario forecasting(const std::string& targets = web_target("forecast = true")) {
  Scenario scenario(targets);
  scenario.set("current", 10).set("load", 1000);
  return scenario;
}

const rules::ScalingPolicy& policy_of(const Scenario& scenario) {
  return *scenario.configured().front().policy();
}

std::string problems_with(const std::string& targets) {
  return problems_in(parse_text("prometheus.url = 'http://prometheus'\n" + targets));
}

TEST(Forecast, BeginsAsAMarginAndSettlesOnAConstantLoad) {
  Scenario scenario = forecasting();
  EXPECT_EQ(scenario.follow(), 12);
  EXPECT_EQ(scenario.decision().reason(), Reason::forecast);
  EXPECT_THAT(
      render::explanation(scenario.decision()),
      testing::AllOf(
          HasSubstr("the forecast for the next 1m is 10.0, with a margin of 1.7"),
          HasSubstr("the start-up time of 1m (assumed), and has 1m of the last week's load history")));
  EXPECT_EQ(scenario.follow(3 * cycles_in_an_hour), 11) << "which is within tolerance";
  EXPECT_LT(scenario.decision().forecast->figures->margin, 1e-9);
}

TEST(Forecast, IsOnlyShownWithoutApply) {
  Scenario scenario = forecasting(web_target("forecast.apply = false"));
  EXPECT_EQ(scenario.follow(), 10);
  EXPECT_GT(scenario.decision().forecast->figures->margin, 1);
  EXPECT_THAT(render::explanation(scenario.decision()), HasSubstr("It is only shown"));
  EXPECT_EQ(policy_of(scenario).scale_down.window, 5min);
}

TEST(Forecast, HasAWiderMarginAtALowerRisk) {
  EXPECT_EQ(forecasting(web_target("forecast.risk = 0.0001")).follow(), 13);
  EXPECT_EQ(forecasting(web_target("forecast.risk = 0.5")).follow(), 10);
}

TEST(Forecast, SaysWhyThereIsNoneDuringAnOutageAndLearnsNothingFromIt) {
  Scenario scenario = forecasting();
  scenario.follow(10 * cycles_in_a_minute);
  EXPECT_EQ(scenario.set("load", std::nan("")).follow(10 * cycles_in_a_minute), 12);
  EXPECT_EQ(scenario.decision().forecast->known, 10min);
  EXPECT_THAT(render::explanation(scenario.decision()),
              HasSubstr("There is no forecast, since no load reading has been accepted"));
}

TEST(Forecast, DoesNotLearnASpikeThatWasNotBelieved) {
  Scenario scenario = forecasting();
  scenario.follow(10 * cycles_in_a_minute);
  scenario.set("load", 100'000).follow();
  EXPECT_EQ(scenario.set("load", 1000).follow(), 12);
  EXPECT_EQ(scenario.decision().forecast->figures->load, 10);
}

TEST(Forecast, LeavesOutASignalThatIsNoDemand) {
  Scenario scenario =
      forecasting(web_target("forecast = true") +
                  "[[target.signal]]\nname = 'ahead'\nquery = 'ahead'\nper_replica = 1\ndemand = false\n");
  EXPECT_EQ(scenario.set("ahead", 20).follow(), 20);
  EXPECT_EQ(scenario.decision().forecast->figures->load, 10);
}

TEST(Forecast, GoesByTheArrivalsOfAQueue) {
  Scenario scenario(
      "[[target]]\nname = 'web'\ncurrent = 'current'\nready = 'current'\nmax = 50\nforecast = true\n"
      "signal = [{ name = 'jobs', query = 'backlog', completed = 'done', throughput = 10 }]");
  EXPECT_EQ(scenario.set("current", 20).set("backlog", 0).set("done", 200).follow(2), 24);
  EXPECT_EQ(scenario.decision().forecast->figures->load, 20);
}

TEST(Forecast, RaisesThePoolsDemand) {
  Scenario scenario(
      "[[pool]]\nname = 'model'\nforecast = true\nsignal = [{ name = 'load', query = 'load', per_replica = "
      "100 }]\n"
      "variant = [{ name = 'web', current = 'current', max = 50, capacity = 0.5 }]");
  EXPECT_EQ(scenario.set("current", 20).set("load", 1000).follow(), 24);
  EXPECT_EQ(scenario.decision().pool()->forecast->figures->load, 10);
}

TEST(Forecast, LetsAnIdleWorkloadGoToZero) {
  Scenario scenario = forecasting(web_target("forecast = true\nmin = 0"));
  scenario.follow(10 * cycles_in_a_minute);
  EXPECT_EQ(scenario.set("load", 0).follow(cycles_in_an_hour), 0);
}

TEST(Forecast, MeasuresTheStartUpUnlessItIsGiven) {
  for (const auto& [keys, length] :
       {std::pair<std::string, Duration>("forecast = true", 150s), {"forecast.startup = '5m'", 5min}}) {
    Scenario scenario = forecasting(web_target("ready = 'ready'\n" + keys));
    scenario.set("ready", 10).follow(10);
    scenario.set("ready", 12).follow();
    EXPECT_EQ(scenario.decision().forecast->startup.length, length);
  }
}

TEST(Forecast, KeepsWhatItHasLearnedOverAReloadUnlessTheLoadMeansSomethingElse) {
  Scenario scenario = forecasting();
  scenario.follow(10 * cycles_in_a_minute);
  scenario.configure(web_target("forecast.risk = 0.01"));
  scenario.follow();
  EXPECT_EQ(scenario.decision().forecast->known, 11min);
  scenario.configure(
      "[[target]]\nname = 'web'\ncurrent = 'current'\nmax = 50\nforecast = true\nsignal = [{ name = 'load', "
      "query = 'load', per_replica = 50 }]");
  scenario.follow();
  EXPECT_EQ(scenario.decision().forecast->known, 1min);
  scenario.configure(web_target());
  scenario.follow();
  EXPECT_EQ(scenario.decision().forecast, nullptr);
}

TEST(Forecast, BeginsAgainWhenTheClockIsSetBack) {
  Scenario scenario = forecasting();
  scenario.at("2026-01-02T12:00:00Z").follow(10 * cycles_in_a_minute);
  scenario.at("2026-01-02T10:00:00Z").follow();
  EXPECT_FALSE(scenario.decision().forecast->is_stale);
}

TEST(ForecastKeys, GiveALongerWindowUnlessThereIsOne) {
  EXPECT_EQ(policy_of(forecasting()).scale_down.window, 15min);
  EXPECT_EQ(policy_of(forecasting(web_target("forecast = true\nscale_down.window = '2m'"))).scale_down.window,
            2min);
}

TEST(ForecastKeys, CanBeDefaults) {
  EXPECT_EQ(policy_of(forecasting("[defaults]\nforecast = true\n" + web_target("forecast.risk = 0.1")))
                .forecast->risk,
            0.1);
  EXPECT_FALSE(
      policy_of(forecasting("[defaults]\nforecast.risk = 0.1\n" + web_target("forecast = false"))).forecast);
}

TEST(ForecastKeys, AreRefusedWithTheCause) {
  const std::string latency =
      "[[target]]\nname = 'web'\ncurrent = 'current'\nready = 'ready'\nmax = 5\n{}\nsignal = [{{ name = "
      "'p95', query = 'p95', setpoint = 1{} }}]";
  EXPECT_THAT(problems_with(web_target("forecast.risk = 5")), HasSubstr("0.01 means 1% of the time"));
  EXPECT_THAT(problems_with(web_target("forecast.startup = '2h'")), HasSubstr("`startup` must be"));
  EXPECT_THAT(problems_with(web_target("forecast = 'yes'")), HasSubstr("true or false"));
  EXPECT_THAT(problems_with(fmt::format(fmt::runtime(latency), "forecast = true", "")),
              HasSubstr("`forecast` needs a signal with"));
  EXPECT_THAT(problems_with(fmt::format(fmt::runtime(latency), "", ", demand = true")),
              HasSubstr("`demand` needs"));
  EXPECT_EQ(problems_with("[defaults]\nforecast = true\n" + fmt::format(fmt::runtime(latency), "", "")), "");
}

}  // namespace
}  // namespace trimtab::test
