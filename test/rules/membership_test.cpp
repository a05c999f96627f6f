#include "rules/fleet/membership.h"

#include <string>
#include <string_view>
#include <utility>

#include <gmock/gmock.h>

#include "test/support/scenario.h"

namespace trimtab::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// `web` has 4 replicas in the fleet whose `current` is `from`. Each fleet has another member that stays.
Scenario in_one_of_two_fleets(const std::string& from) {
  Scenario scenario(fleet("", "first") + no_jumps + fleet("", "second") + no_jumps);
  scenario.set("first", {{"a", 1}})
      .set("second", {{"b", 1}})
      .set(from, {{from == "first" ? "a" : "b", 1}, {"web", 4}});
  scenario.set("load", {{"web", 400}}).cycle(2 * window_cycles);
  return scenario;
}

TEST(Membership, ATargetThatMovesToAnotherFleetIsScaledByItWithoutAClash) {
  for (const auto& [from, to] : {std::pair("first", "second"), {"second", "first"}}) {
    Scenario scenario = in_one_of_two_fleets(from);
    scenario.empty(from).set(to, {{"web", 4}}).set("load", {{"web", 1200}});
    for (int cycle = 0; cycle < 2; ++cycle) {
      scenario.cycle();
      EXPECT_THAT(scenario.report().clashes, IsEmpty());
    }
    EXPECT_EQ(scenario.decision().counts->desired, 12) << from;
    EXPECT_FALSE(scenario.decision().faulty());
    EXPECT_EQ(scenario.engine().clashes(), 0);
  }
}

TEST(Membership, ATargetThatBothListForAWhileMovesWhenTheFirstDropsIt) {
  Scenario scenario = in_one_of_two_fleets("first");
  scenario.set("second", {{"web", 4}}).cycle();
  EXPECT_EQ(scenario.engine().clashes(), 1);
  scenario.set("first", {{"a", 1}}).cycle(2);
  EXPECT_FALSE(scenario.decision().faulty());
  EXPECT_EQ(scenario.engine().clashes(), 0);
}

TEST(Membership, AnOutageOfTheWinnerHandsNothingToALoserWithLowerBounds) {
  Scenario scenario(fleet("", "first") + fleet("max = 2"));
  EXPECT_EQ(
      scenario.set("first", {{"web", 9}}).set("current", {{"web", 9}}).set("load", {{"web", 900}}).cycle(),
      9);
  EXPECT_EQ(scenario.empty("first").cycle(10), 9);
  EXPECT_EQ(scenario.fail("first").cycle(100), 9);
}

TEST(Membership, ATargetKeepsItsWindowWhenItMovesFromAFleetThatForgetsAtOnce) {
  Scenario scenario(fleet("forget_after = '1ms'", "first") + fleet("", "second"));
  scenario.set("first", {{"web", 9}}).set("load", {{"web", 900}}).cycle(2 * window_cycles);
  scenario.set("first", {{"a", 1}}).set("second", {{"web", 9}}).set("load", {{"web", 400}}).cycle(6);
  EXPECT_EQ(scenario.decision().counts->desired, 9);
  EXPECT_EQ(scenario.decision().reason(), rules::Reason::scale_down_window);
}

TEST(Membership, OnEmptyKeepsNoVanishedTargetAlive) {
  std::string text = fleet("forget_after = '1m'");
  Scenario scenario(text.replace(text.find(R"("current")"), 9, "{ query = 'current', on_empty = 0 }"));
  scenario.set("current", {{"web", 3}, {"db", 2}}).cycle();
  scenario.set("current", {{"web", 3}}).cycle(4);
  EXPECT_THAT(scenario.names(), ElementsAre("db", "web"));
  scenario.cycle();
  EXPECT_THAT(scenario.names(), ElementsAre("web"));
}

// The member is said to be listed though another name has taken its place, which only going through the list
// shows.
TEST(Membership, ANamedOverrideDoesNotMakeEachCycleGoThroughTheList) {
  const Scenario scenario(fleet() + web_target());
  rules::TargetTable targets;
  rules::Ownership ownership(targets);
  rules::ActiveRule fleet{.rule = scenario.configured()[0], .state = rules::FleetState()};
  rules::ActiveRule named{.rule = scenario.configured()[1]};
  ownership.claim(targets.add({"default", "web"}), named);

  const rules::TargetPolicy& policy = fleet.rule.as<rules::Fleet>()->policy;
  const auto discovered = [&](std::string_view other, bool members_listed) {
    const auto& current = std::get<rules::Query>(policy.current);
    rules::Answer::Builder series(current.grouping.each);
    series.add("", "web", 1);
    series.add("", other, 1);
    const rules::Answer answer = std::move(series).build();
    rules::Answers answers;
    answers.set(current.slot, {&answer});
    const rules::WorkloadCache none;
    const rules::TargetObserver observer(policy, answers, none, {}, rules::CountSource::live);
    rules::Membership membership(targets, ownership, fleet, observer);
    for (const rules::TargetHandle member : fleet.members) {
      membership.keeps(member, members_listed);
    }
    return membership.discover().size();
  };
  EXPECT_EQ(discovered("db", true), 1);
  EXPECT_EQ(discovered("unseen", true), 0);
  EXPECT_EQ(discovered("unseen", false), 1);
}

}  // namespace
}  // namespace trimtab::test
