#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "test/support/watched_scenario.h"

namespace trimtab::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string own_queries(std::string_view name, std::string_view keys = "") {
  return fmt::format(
      "[[target]]\nname = '{0}'\ncurrent = '{0}_count'\nmax = 50\n{1}\nsignal = [{{ name = 'load', query = "
      "'{0}_load', per_replica = 100 }}]\n",
      name, keys);
}

Scenario web_and_db() {
  Scenario scenario(own_queries("web") + own_queries("db"));
  scenario.set("web_count", 3).set("web_load", 300).set("db_count", 2).set("db_load", 200).cycle();
  return scenario;
}

std::vector<std::string> keys_of(const rules::Rules& rules) {
  std::vector<std::string> keys;
  std::ranges::transform(rules, std::back_inserter(keys),
                         [](const rules::Rule& rule) { return rule.id.key; });
  return keys;
}

TEST(Reload, DecidesOnlyTheRuleThatWasEdited) {
  Scenario scenario = web_and_db();
  const auto before = scenario.snapshot();
  const auto [edits, report] = scenario.configure(own_queries("web", "min = 7") + own_queries("db"));
  EXPECT_THAT(keys_of(edits.upserted), ElementsAre("target/default/web"));
  EXPECT_THAT(edits.removed, IsEmpty());
  EXPECT_EQ(scenario.decide_edited(), 7);
  EXPECT_THAT(scenario.asked(), ElementsAre("web_count", "web_load"));
  EXPECT_EQ(&scenario.decision("db"), before->find({"default", "db"}));
  scenario.decide_edited();
  EXPECT_THAT(scenario.asked(), IsEmpty());
}

TEST(Reload, MovingARuleInItsFileIsNoEdit) {
  Scenario scenario = web_and_db();
  const auto [edits, report] = scenario.configure("\n\n" + own_queries("db") + own_queries("web"));
  EXPECT_THAT(edits.upserted, IsEmpty());
  EXPECT_THAT(keys_of(scenario.engine().rules()), ElementsAre("target/default/db", "target/default/web"));
  EXPECT_EQ(scenario.engine().rule_of({"default", "db"})->origin, "a.toml:4");
}

TEST(Reload, NoticesAChangeToAnyKey) {
  const std::string keys = "ready = 'ready'\nrollout = 'rollout'\nmin = 0\n";
  for (const std::string_view edit :
       {"labels.team = 'a'", "settle = '1m'", "idle_after = '1m'", "activity = 'a'", "scale_up.window = '1m'",
        "scale_down.percent = 5", "scale_down.max_defer = '1m'", "breaker.trip_after = 9",
        "breaker.on = ['nan']", "at_least.of = 'db'", "each.name = 'app'", "schedule = [{ min = 2 }]",
        "state = { query = 's', label = 'l' }", "guard = [{ name = 'g', query = 'g', above = 1 }]",
        "workload = 'Deployment/w'"}) {
    Scenario scenario(own_queries("web", keys) + own_queries("db"));
    EXPECT_EQ(scenario.configure(own_queries("web", keys + std::string(edit)) + own_queries("db"))
                  .edits.upserted.size(),
              1)
        << edit;
  }
  for (const std::string_view edit :
       {"jump = 9", "confirm = '1m'", "valid = [0, 9]", "on_nan = 0", "optional = true", "per_pod = true",
        "fallback = 'f'", "fallback.value = 1", "timestamp = 'u'", "timestamp = 't'\nmax_age = '1m'"}) {
    const auto dated = [&](std::string_view more) {
      return web_target() + (more.starts_with("timestamp") ? "" : "timestamp = 't'\n") + std::string(more);
    };
    Scenario scenario(dated(""));
    EXPECT_THAT(scenario.configure(dated("")).edits.upserted, IsEmpty());
    EXPECT_EQ(scenario.configure(dated(edit)).edits.upserted.size(), 1) << edit;
  }
}

TEST(Reload, SwappingTwoFleetsSwapsWhichHasATarget) {
  const std::string low = fleet("max = 5", "first");
  Scenario scenario(low + fleet());
  EXPECT_EQ(
      scenario.set("first", {{"web", 3}}).set("current", {{"web", 3}}).set("load", {{"web", 900}}).cycle(),
      5);
  EXPECT_THAT(scenario.configure(fleet() + low).edits.upserted, IsEmpty());
  EXPECT_EQ(scenario.cycle(), 9);
  EXPECT_EQ(scenario.engine().clashes(), 1);
}

TEST(Reload, ARemovedRulesTargetIsRetiredOrOfferedToTheFleetsAtOnce) {
  Scenario scenario(own_queries("web") + own_queries("db") + fleet("min = 6"));
  scenario.set("web_count", 3).set("db_count", 2).set("current", {{"web", 3}}).cycle();
  EXPECT_EQ(scenario.configure(fleet("min = 6")).edits.removed.size(), 2);
  EXPECT_EQ(scenario.decide_edited(), 6);
  EXPECT_THAT(scenario.report().retired, ElementsAre(TargetId{"default", "db"}));
}

TEST(Engine, UpsertAndRemoveTouchNoOtherRule) {
  Scenario scenario = web_and_db();
  const rules::Rule queue = Scenario(own_queries("queue")).configured().front();
  scenario.engine().upsert(queue);
  scenario.set("queue_count", 1).set("queue_load", 400).decide_edited();
  EXPECT_THAT(scenario.asked(), ElementsAre("queue_count", "queue_load"));
  EXPECT_EQ(scenario.decision("queue").counts->desired, 4);
  scenario.engine().remove(queue.id);
  scenario.decide_edited();
  EXPECT_THAT(scenario.asked(), IsEmpty());
  EXPECT_THAT(scenario.names(), ElementsAre("db", "web"));
}

TEST(Reload, CancelsOnlyTheWriteOfAnEditedRule) {
  WatchedScenario scenario(5);
  scenario.set("load", 900).cycle();
  ASSERT_EQ(scenario.report().writes.size(), 1);
  EXPECT_THAT(scenario.configure(watched_target() + own_queries("db")).report.cancelled_writes, IsEmpty());
  EXPECT_THAT(scenario.configure(watched_target("write = true\nmin = 2")).report.cancelled_writes,
              ElementsAre(TargetId{"default", "web"}));
  scenario.see();
  EXPECT_EQ(scenario.run(), 9);
}

TEST(Reload, ATargetAtItsOwnZeroDoesNotWakeAnotherWorkloadThatIsParked) {
  WatchedScenario scenario(1, watched_target("write = true\nmin = 0"));
  scenario.set("load", 0);
  ASSERT_EQ(scenario.run(3 * window_cycles), 0);

  scenario.configure(watched_target("write = true\nmin = 2\nname = 'web'", "other"));
  scenario.workload.object.name = "other";
  scenario.workload.manager = "kubectl";
  scenario.see();
  EXPECT_EQ(scenario.run(2), 0);
  EXPECT_EQ(scenario.decision().reason(), rules::Reason::parked);
}

}  // namespace
}  // namespace trimtab::test
