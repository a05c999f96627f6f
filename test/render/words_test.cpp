#include "render/words.h"

#include <cmath>

#include <gtest/gtest.h>

#include "render/json.h"
#include "test/support/scenario.h"

namespace trimtab::render {
namespace {

TEST(Words, TellTheStoryOfATarget) {
  test::Scenario scenario(test::web_target("max = 12"));
  const auto after = [&](double load, int cycles = 1) {
    scenario.set("load", load).follow(cycles);
    return sentence(scenario.decision());
  };
  scenario.set("current", 5);
  EXPECT_EQ(
      after(100),
      "wanted 1; kept 5, because nothing falls until the scale-down window has filled, at 12:05:00 UTC");
  EXPECT_EQ(after(950), "up from 5 to 10, because load is 950 at 100 a replica");
  EXPECT_EQ(after(900), "kept 10, because load is 900 at 100 a replica, which is within tolerance of 10");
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
      R"("desired":5,"recommended":1,"min":1,"max":50,"action":"no_change","breaker":"closed","reason":"starting",)"
      R"("explanation":")" +
          sentence(scenario.decision()) +
          R"(","readings":[)"
          R"({"name":"current","value":5,"last_accepted":5,"fault":null,"detail":null},)"
          R"({"name":"load","value":100,"last_accepted":100,"fault":null,"detail":null,"wants":1}],"steps":[)"
          R"({"step":"recommendation","replicas":1,"reason":"signal","until":null},)"
          R"({"step":"window","replicas":5,"reason":"starting","until":"1970-01-01T12:05:00Z"},)"
          R"({"step":"breaker","replicas":5,"reason":null,"until":null},)"
          R"({"step":"bounds","replicas":5,"reason":null,"until":null}]})");
}

}  // namespace
}  // namespace trimtab::render
