#include "query/plan.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "test/support/scenario.h"

namespace trimtab::query {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

rules::Rules rules_in(const std::string& text) {
  return test::Scenario(text).configured();
}

std::vector<std::string> queries(const Plan& plan, const std::vector<RequestId>& requests) {
  std::vector<std::string> all;
  std::ranges::transform(requests, std::back_inserter(all),
                         [&](RequestId id) { return plan.request(id).source + plan.request(id).promql; });
  return all;
}

TEST(Plan, HasEachQueryAndEachJoinOnce) {
  const rules::Rules both = rules_in(test::web_target() + test::fleet("", "load"));
  const Plan plan(both);
  EXPECT_EQ(plan.requests_in_a_cycle(), 2);
  ASSERT_THAT(queries(plan, plan.needs(both[1].id).required), ElementsAre("load"));
  const Plan::Request& load = plan.request(plan.needs(both[1].id).required[0]);
  EXPECT_EQ(load.groupings.size(), 2);
  EXPECT_EQ(load.readers, 2);
}

TEST(Plan, AFallbackAtAnotherSourceIsAnotherRequest) {
  const rules::Rules one =
      rules_in("source.b.url = 'http://y'\n" + test::web_target() + "fallback.source = 'b'");
  const Plan plan(one);
  EXPECT_THAT(queries(plan, plan.needs(one[0].id).required), ElementsAre("current", "load"));
  EXPECT_THAT(queries(plan, plan.needs(one[0].id).fallbacks), ElementsAre("bload"));
}

TEST(Plan, KeepsARequestForAsLongAsSomeRuleHasIt) {
  const rules::Rules both = rules_in(test::web_target() + test::fleet("", "members"));
  Plan plan(both);
  const std::vector<RequestId> web = plan.needs(both[0].id).required;
  EXPECT_THAT(plan.upsert(both[0]), IsEmpty());
  EXPECT_EQ(plan.needs(both[0].id).required, web);
  EXPECT_THAT(plan.remove(both[0].id), ElementsAre(web[0]));
  EXPECT_THAT(queries(plan, plan.needs(both[1].id).required), ElementsAre("load", "members"));
  EXPECT_EQ(plan.remove(both[1].id).size(), 2);
  EXPECT_EQ(plan.requests_in_a_cycle(), 0);
}

TEST(Plan, DoesNotGrowAsARuleIsEditedOverAndOver) {
  Plan plan;
  rules::Rule rule;
  for (int edit = 0; edit < 20; ++edit) {
    rule = rules_in(test::web_target() + fmt::format("each.name = 'label{0}'\ntimestamp = 'time{0}'", edit))
               .front();
    plan.upsert(rule);
  }
  EXPECT_LE(plan.id_limit(), 4);
  EXPECT_LE(plan.request(plan.needs(rule.id).required.at(1)).groupings.size(), 2);
}

TEST(Plan, AsksForRecordedCountsOnlyAboutThePast) {
  const rules::Rules one = rules_in(
      "[kubernetes]\n[[target]]\nworkload = 'Deployment/web'\nmax = 2\nsignal = [{ name = 'a', query = "
      "'load', per_replica = 1 }]");
  const Plan plan(one);
  EXPECT_EQ(plan.requests_in_a_cycle(), 1);
  EXPECT_THAT(queries(plan, plan.needs(one[0].id).history),
              ElementsAre(testing::HasSubstr("trimtab_current_replicas")));
}

}  // namespace
}  // namespace trimtab::query
