#include "render/words.h"

#include <cmath>

#include <gtest/gtest.h>

#include "render/explanation.h"
#include "render/json.h"
#include "render/json_replies.h"
#include "test/support/scenario.h"

namespace trimtab::render {
namespace {

TEST(Words, TellTheStoryOfATarget) {
  test::Scenario scenario(test::web_target("max = 12") + test::no_jumps);
  const auto after = [&](double load, int cycles = 1) {
    scenario.set("load", load).follow(cycles);
    return sentence(scenario.decision());
  };
  scenario.set("current", 5);
  EXPECT_EQ(after(100),
            "wanted 1; kept 5, because it does not scale down until the scale-down window has filled, at "
            "12:05:00 UTC");
  EXPECT_EQ(after(950), "up from 5 to 10, because load is 950, at 100 per replica");
  EXPECT_EQ(after(900), "kept 10, because load is 900, at 100 per replica, which is within tolerance of 10");
  EXPECT_EQ(after(400), "wanted 4; kept 10, because the scale-down window holds 10 until 12:05:30 UTC");
  EXPECT_EQ(after(NAN), "kept 10, because the breaker is suspect (load: nan: the value is NaN)");
  EXPECT_EQ(change_line(scenario.report().changes.at(0)),
            "default/web: breaker closed -> suspect; " + sentence(scenario.decision()));
  EXPECT_EQ(after(1500),
            "wanted 15; up from 10 to 12, because the maximum is 12; the breaker is suspect (it closes "
            "after 3 clean cycles in a row)");
}

TEST(Json, HasEachStep) {
  test::Scenario scenario(test::web_target("labels.team = 'a\"b'"));
  scenario.set("current", 5).set("load", 100).cycle();
  EXPECT_EQ(
      target_json(scenario.decision()),
      R"({"name":"web","namespace":"default","labels":{"team":"a\"b"},"time":"1970-01-01T12:00:00Z","current":5,)"
      R"("desired":5,"recommended":1,"min":1,"max":50,"state":null,"action":"no_change","breaker":"closed","reason":"starting",)"
      R"("explanation":")" +
          sentence(scenario.decision()) +
          R"(","workload":null,"write":null,"pin":null,"frozen_until":null,"shadow":null,"forecast":null,)"
          R"("annotation_errors":[],"readings":[)"
          R"({"name":"current","verdict":"believed","value":5,"last_accepted":5,"fault":null,"detail":null},)"
          R"({"name":"load","verdict":"believed","value":100,"last_accepted":100,"fault":null,"detail":null,"fallback":null,"wants":1}],"steps":[)"
          R"({"step":"recommendation","replicas":1,"reason":"signal","until":null},)"
          R"({"step":"window","replicas":5,"reason":"starting","until":"1970-01-01T12:05:00Z"},)"
          R"({"step":"rate_limit","replicas":5,"reason":null,"until":null},)"
          R"({"step":"breaker","replicas":5,"reason":null,"until":null},)"
          R"({"step":"bounds","replicas":5,"reason":null,"until":null}]})");
}

TEST(Words, ExplainEachReadingAndEachStep) {
  test::Scenario scenario =
      test::steady(10, test::web_target("guard = [{ name = 'errors', query = 'errors', above = 0.1 }]") +
                           "fallback = 'spare'");
  scenario.set("load", NAN).set("spare", 400).cycle();
  EXPECT_EQ(explanation(scenario.decision()),
            "default/web: wanted 4; kept 10, because the scale-down window holds 10 until 12:14:45 UTC; "
            "degraded (load: nan: the value is NaN)\n"
            R"(  At 1970-01-01T12:10:00Z the breaker is closed, and the bounds are 1 to 50.

  READING  VERDICT   VALUE
  current  believed  10
  load     covered   nan: the value is NaN; its fallback is 400 at 100 per replica, wants 4
  errors   absent    empty: the result has no series for this target

  STEP            REPLICAS  WHY
  recommendation  4         the fallback of load is 400, at 100 per replica
  window          10        the scale-down window holds 10 until 12:14:45 UTC
  rate_limit      10
  breaker         10
  bounds          10
)");
}

TEST(Words, NameTheRateLimit) {
  test::Scenario scenario =
      test::steady(10, test::web_target("scale_up = { replicas = 2, percent = 50, period = '1m' }"));
  scenario.set("load", 3000).cycle();
  EXPECT_EQ(
      sentence(scenario.decision()),
      "wanted 30; up from 10 to 15, because the rate limit allows a scale-up of 2 replicas or 50% in 1m");
}

TEST(Json, AdviceIsAWholeNumberOrNothing) {
  EXPECT_EQ(read_advice(R"({"replicas": 7.0, "why": "x"})").value(), 7);
  EXPECT_EQ(read_advice(R"({"replicas": 1e30})").value(), 2147483647);
  for (const char* body : {"", "ok", "7", "{}", R"({"replicas": null})", R"({"replicas": 7)"}) {
    EXPECT_EQ(read_advice(body).value(), std::nullopt) << body;
  }
  for (const char* count : {"-1", "2.5", "true", R"("7")"}) {
    EXPECT_FALSE(read_advice(fmt::format(R"({{"replicas": {}}})", count))) << count;
  }
}

TEST(Words, BlameNoMoveOnAFault) {
  test::Scenario scenario = test::steady(10, test::web_target(test::no_window));
  scenario.set("load", 400).cycle();
  scenario.set("load", NAN).cycle();
  EXPECT_EQ(sentence(scenario.decision()),
            "currently 10, with the desired count held at 4, because the breaker is suspect (load: nan: the "
            "value is NaN)");
}

TEST(Words, SayWhereABoundComesFrom) {
  test::Scenario scenario(test::web_target(
      "schedule = [{ min = 5 }]\nstate = { query = 'state', label = 'l' }\nwhen.drained.max = 0"));
  scenario.set("current", 1).set("load", 100).set("state", {{"Current", 1}}).follow();
  EXPECT_EQ(sentence(scenario.decision()),
            "wanted 1; up from 1 to 5, because the minimum is 5, set by a schedule");
  scenario.set("state", {{"Drained", 1}}).follow();
  EXPECT_EQ(sentence(scenario.decision()),
            R"(wanted 1; down from 5 to 0, because the maximum is 0 in the state "Drained")");
}

}  // namespace
}  // namespace trimtab::render
