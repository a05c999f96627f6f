#include "rules/scheduler.h"

#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "test/support/scenario.h"

namespace trimtab::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// The test says when each rule has its answers. Every query gives 100, other than `broken`.
class SchedulerTest : public testing::Test, public rules::CycleSource {
 protected:
  static std::string target(std::string_view name, std::string_view keys = "",
                            std::string_view signal = "query = 'load'") {
    return fmt::format(
        "[[target]]\nname = '{}'\ncurrent = 'count'\nmax = 500\n{}\n[[target.signal]]\nname = "
        "'load'\nper_replica = 1\n{}\n",
        name, keys, signal);
  }

  void begin(const std::string& targets) {
    configured = Scenario(targets).configured();
    engine.reload(configured);
    scheduler.begin(now);
  }

  void answer(std::size_t rule, Progress how_far = Progress::complete) {
    progresses[configured.at(rule).id] = how_far;
    scheduler.consider(configured.at(rule).id);
  }

  std::vector<std::string> published() const {
    std::vector<std::string> names;
    for (const auto snapshot = engine.snapshot(); const auto& decision : snapshot->decisions) {
      names.push_back(decision->target.name);
    }
    return names;
  }

  rules::Answers answers(const rules::Rule& rule) override {
    rules::Answers all;
    rules::for_each_query(*rule.kind, [&](const rules::Query& query, rules::QueryPurpose /*purpose*/) {
      rules::Answer::Builder answer(query.grouping.each);
      if (query.promql != "broken") {
        answer.add("default", "member", 100);
      }
      for (std::size_t index = 0; index < further_members; ++index) {
        answer.add("default", std::to_string(index), query.promql == "load" && index < 3 ? 50 : 100);
      }
      all.set(query.slot, {&kept.emplace_back(std::move(answer).build())});
    });
    return all;
  }

  Progress progress(const rules::Rule& rule) const override {
    return progresses.contains(rule.id) ? progresses.at(rule.id) : Progress::waiting;
  }
  bool knows_workloads(const rules::Rule& /*rule*/) const override { return has_listed; }
  bool offers_history(const rules::Rule& /*rule*/) const override { return has_history; }
  void read_history(rules::WarmStart& warm_start) override { reading = &warm_start; }
  void take_report(const rules::Report& /*report*/) override { ++reports; }

  const Moment now{Instant(std::chrono::hours(1)), WallTime(std::chrono::hours(12))};
  /// Of a fleet. The first three would scale down.
  std::size_t further_members = 0;
  rules::Rules configured;
  rules::Engine engine;
  rules::Scheduler scheduler{engine, *this};
  std::map<rules::RuleId, Progress> progresses;
  std::deque<rules::Answer> kept;
  bool has_listed = true;
  bool has_history = false;
  rules::WarmStart* reading = nullptr;
  int reports = 0;
};

TEST_F(SchedulerTest, DecidesARuleOnceAsSoonAsItHasItsAnswers) {
  begin(target("a") + target("b"));
  scheduler.consider_all();
  EXPECT_THAT(published(), IsEmpty());
  answer(1);
  answer(1);
  EXPECT_THAT(published(), ElementsAre("b"));
  EXPECT_EQ(reports, 1);
  EXPECT_FALSE(scheduler.all_decided());
  scheduler.finish();
  EXPECT_THAT(published(), ElementsAre("a", "b"));
  EXPECT_TRUE(scheduler.all_decided());
}

TEST_F(SchedulerTest, ARuleWaitsForWhatItsAtLeastIsOf) {
  begin(target("a", "at_least = { of = 'b', ratio = 2 }") + target("b", "at_least.of = 'c'") + target("c"));
  answer(0);
  answer(1);
  EXPECT_THAT(published(), IsEmpty());
  answer(2);
  EXPECT_TRUE(scheduler.all_decided());
  EXPECT_EQ(engine.snapshot()->find({"default", "a"})->counts->desired, 200);
}

TEST_F(SchedulerTest, WhatNoRuleNamesIsAwaitedFromEveryFleet) {
  begin(target("a", "at_least.of = 'member'") + fleet("", "one") + fleet("", "two"));
  answer(0);
  answer(1);
  EXPECT_THAT(published(), ElementsAre("member"));
  answer(2);
  EXPECT_THAT(published(), ElementsAre("a", "member"));
}

TEST_F(SchedulerTest, AFallbackIsAwaitedOnlyForAFaultySignal) {
  begin(target("sound", "", "query = 'load'\nfallback = 'spare'") +
        target("faulty", "", "query = 'broken'\nfallback = 'spare'"));
  answer(0, Progress::all_but_fallbacks);
  answer(1, Progress::all_but_fallbacks);
  EXPECT_THAT(published(), ElementsAre("sound"));
  answer(1);
  EXPECT_THAT(published(), ElementsAre("faulty", "sound"));
}

TEST_F(SchedulerTest, WaitsForKubernetesUntilTheEndOfTheCycle) {
  has_listed = false;
  begin(target("a"));
  answer(0);
  EXPECT_THAT(published(), IsEmpty());
  scheduler.finish();
  EXPECT_THAT(published(), ElementsAre("a"));
}

TEST_F(SchedulerTest, AWarmStartThatOutlastsTheCycleHoldsUpNoFurtherDecision) {
  has_history = true;
  begin(target("a"));
  answer(0);
  ASSERT_NE(std::exchange(reading, nullptr), nullptr);
  EXPECT_THAT(published(), IsEmpty());
  scheduler.finish();
  EXPECT_THAT(published(), ElementsAre("a"));

  scheduler.begin(now + std::chrono::seconds(15));
  scheduler.consider_all();
  EXPECT_EQ(reading, nullptr);
  EXPECT_TRUE(scheduler.all_decided());
  scheduler.end_warm_start(configured[0].id, true);
  EXPECT_EQ(reports, 3);
}

TEST_F(SchedulerTest, TheWarmStartOfAnAbandonedCycleIsBegunAgain) {
  has_history = true;
  begin(target("a"));
  answer(0);
  reading = nullptr;
  scheduler.begin(now + std::chrono::seconds(15));
  scheduler.consider_all();
  EXPECT_NE(reading, nullptr);
}

TEST_F(SchedulerTest, AWorkloadThatIsDeletedDuringItsWarmStartLeavesNoTarget) {
  has_history = true;
  begin(
      "[kubernetes]\n[[target]]\nworkloads.kind = 'Deployment'\nmax = 500\nsignal = [{ name = 'load', query "
      "= 'load', per_replica = 1 }]");
  const rules::PartId fleet{configured[0].id};
  const auto facts = std::make_shared<const rules::WorkloadFacts>(rules::WorkloadFacts{.replicas = 3});
  engine.replace_workloads(fleet, {{{{"default", "gone"}, facts}, {{"default", "stays"}, facts}}},
                           now.steady);
  answer(0);
  ASSERT_NE(reading, nullptr);
  reading->run_cycle(answers(configured[0]), now + -std::chrono::seconds(15));
  engine.update_workload(fleet, {"default", "gone"}, nullptr, now.steady);
  scheduler.end_warm_start(fleet.rule, true);
  scheduler.finish();
  EXPECT_THAT(published(), ElementsAre("stays"));
}

TEST_F(SchedulerTest, AVeryLargeFleetHasOnlyItsWaitingTargetsHistoryReadBesideTheCycles) {
  further_members = rules::most_targets_of_a_late_warm_start;
  has_history = true;
  begin(
      "[[target]]\neach.name = 'app'\ncurrent = 'count'\nmax = 500\n"
      "signal = [{ name = 'load', query = 'load', per_replica = 1 }]");
  answer(0);
  ASSERT_EQ(reading->targets().size(), further_members + 1);
  EXPECT_EQ(scheduler.finish(), 1);
  EXPECT_EQ(published().size(), further_members + 1);

  scheduler.begin(now + std::chrono::seconds(15));
  answer(0);
  EXPECT_EQ(reading->targets().size(), 3);
  EXPECT_TRUE(reading->targets().contains({"default", "2"}));
}

}  // namespace
}  // namespace trimtab::test
