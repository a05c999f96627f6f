#include "exporter/web/change_log.h"

#include <gtest/gtest.h>

#include "test/support/scenario.h"

namespace trimtab::exporter {
namespace {

TEST(ChangeLog, KeepsTheLatestChangesAndNoMore) {
  test::Scenario scenario(test::fleet());
  scenario.set("current", {{"a", 1}, {"b", 1}}).set("load", {{"a", 200}, {"b", 200}}).cycle();
  ChangeLog log;
  log.add(scenario.report().changes);
  scenario.set("load", {{"a", 200}, {"b", 300}}).cycle();
  const std::vector<rules::Change> of_b = scenario.report().changes;
  ASSERT_EQ(of_b.size(), 1);

  log.add(of_b);
  const std::vector<render::Mark> marks = log.of({"default", "b"});
  ASSERT_EQ(marks.size(), 2);
  EXPECT_EQ(marks.back().counts->desired, 3);

  log.add(std::vector(ChangeLog::most_kept - 3, of_b.front()));
  EXPECT_EQ(log.of({"default", "a"}).size(), 1);
  log.add(std::vector(2, of_b.front()));
  EXPECT_EQ(log.of({"default", "a"}).size(), 0);
  EXPECT_EQ(log.of({"default", "b"}).size(), ChangeLog::most_shown);
}

}  // namespace
}  // namespace trimtab::exporter
