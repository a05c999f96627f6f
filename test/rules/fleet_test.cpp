#include <cmath>

#include <gmock/gmock.h>

#include "test/support/scenario.h"

namespace trimtab::rules {
namespace {

using test::fleet;
using test::Scenario;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr int forget_cycles = 60;

Scenario two_apps(const std::string& targets = fleet()) {
  Scenario scenario(targets);
  scenario.set("current", {{"db", 2}, {"web", 3}})
      .set("load", {{"web", 900}, {"db", 200}, {"stray", 100}})
      .cycle();
  return scenario;
}

TEST(Fleet, TargetsComeFromCurrentAndShareTheirRule) {
  const Scenario scenario = two_apps();
  EXPECT_THAT(scenario.names(), ElementsAre("db", "web"));
  EXPECT_EQ(scenario.decision("web").counts->desired, 9);
  EXPECT_EQ(scenario.decision("db").counts->desired, 2);
  EXPECT_EQ(scenario.decision("db").policy, scenario.decision("web").policy);
}

TEST(Fleet, ABadSeriesIsAFaultOfItsTargetAlone) {
  Scenario scenario = two_apps();
  scenario.set("load", {{"web", 900}, {"db", 1}, {"db", 2}}).cycle();
  EXPECT_EQ(scenario.decision("db").signals[0].verdict.error().kind, FaultKind::ambiguous);
  EXPECT_FALSE(scenario.decision("web").faulty());
}

TEST(Fleet, AVanishedTargetIsRetiredOnlyAfterForgetAfter) {
  Scenario scenario = two_apps();
  scenario.set("current", {{"web", 3}}).cycle(forget_cycles);
  EXPECT_TRUE(scenario.decision("db").faulty());
  scenario.cycle();
  EXPECT_THAT(scenario.names(), ElementsAre("web"));
  EXPECT_THAT(scenario.report().retired, ElementsAre(TargetId{"default", "db"}));
}

TEST(Fleet, AnOutageOrANanIsNotVanishing) {
  Scenario scenario = two_apps();
  scenario.fail("current").cycle(2 * forget_cycles);
  scenario.set("current", {{"web", NAN}}).cycle(forget_cycles - 1);
  EXPECT_THAT(scenario.names(), ElementsAre("db", "web"));
  scenario.cycle(forget_cycles);
  EXPECT_THAT(scenario.names(), ElementsAre("web"));
}

TEST(Fleet, ANamedTargetBeatsItWithoutAClash) {
  Scenario scenario = two_apps(fleet() + test::web_target("max = 3\neach.name = 'app'"));
  EXPECT_EQ(scenario.decision("web").counts->desired, 3);
  EXPECT_THAT(scenario.report().clashes, IsEmpty());
}

TEST(Fleet, TheFirstOfTwoWinsAndTheClashIsReportedOnce) {
  Scenario scenario(fleet("max = 5", "first") + fleet());
  EXPECT_EQ(scenario.set("current", {{"web", 3}}).set("load", {{"web", 900}}).cycle(), 9);
  EXPECT_EQ(scenario.set("first", {{"web", 3}}).cycle(), 5);
  ASSERT_EQ(scenario.report().clashes.size(), 1);
  EXPECT_EQ(scenario.report().clashes[0].winner, "a.toml:2");
  EXPECT_EQ(scenario.cycle(), 5);
  EXPECT_THAT(scenario.report().clashes, IsEmpty());
}

TEST(Fleet, AReloadWhilePrometheusIsDownLosesNoTarget) {
  Scenario scenario = two_apps();
  scenario.fail("current").fail("load").configure(fleet("min = 3"));
  EXPECT_EQ(scenario.cycle(), 9);
  EXPECT_EQ(scenario.decision("db").counts->desired, 3);
}

TEST(Fleet, WithANewQueryItKeepsWhatThatFindsAndDropsTheRest) {
  Scenario scenario = two_apps();
  scenario.fail("narrower").set("load", {{"web", 100}}).configure(fleet("", "narrower"));
  scenario.cycle(2);
  EXPECT_THAT(scenario.names(), ElementsAre("db", "web"));
  EXPECT_EQ(scenario.set("narrower", {{"web", 3}}).cycle(), 9);
  EXPECT_THAT(scenario.names(), ElementsAre("web"));
}

TEST(Fleet, TakesOverANamedTargetWithItsState) {
  Scenario scenario = two_apps(fleet() + test::web_target("each.name = 'app'"));
  scenario.set("load", {{"web", 100}}).configure(fleet());
  EXPECT_EQ(scenario.cycle(), 9);
  scenario.configure("");
  scenario.cycle();
  EXPECT_THAT(scenario.names(), IsEmpty());
}

TEST(Fleet, WhileItsNewQueryFailsItsTargetsAreHeldAndShowIt) {
  Scenario scenario = two_apps(fleet("breaker.action = 'max'"));
  scenario.fail("typo").configure(fleet("breaker.action = 'max'", "typo"));
  EXPECT_EQ(scenario.cycle(2 * forget_cycles), 9);
  EXPECT_EQ(scenario.decision().breaker, breaker::State::open);
  EXPECT_EQ(scenario.decision().time, scenario.now());
}

TEST(Fleet, WhileItsNewQueryIsEmptyItsTargetsLastForForgetAfter) {
  Scenario scenario = two_apps();
  scenario.configure(fleet("", "empty"));
  EXPECT_EQ(scenario.cycle(forget_cycles), 9);
  scenario.cycle();
  EXPECT_THAT(scenario.names(), IsEmpty());
}

TEST(Fleet, RemovingANamedTargetDuringAnOutageLosesNothing) {
  Scenario scenario = two_apps(fleet() + test::web_target("each.name = 'app'"));
  scenario.fail("current").set("load", {{"web", 100}}).configure(fleet());
  EXPECT_EQ(scenario.cycle(3), 9);
  EXPECT_EQ(scenario.set("current", {{"web", 9}}).cycle(), 9);
  EXPECT_TRUE(scenario.engine().rule_of({"default", "web"})->as<Fleet>());
}

}  // namespace
}  // namespace trimtab::rules
