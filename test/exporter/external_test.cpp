#include <gmock/gmock.h>

#include "exporter/external/external_value.h"
#include "exporter/external/front_proxy.h"
#include "test/support/scenario.h"

namespace trimtab::exporter {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(ExternalValue, IsServedOnlyWhileFreshAndCertain) {
  test::Scenario scenario(test::web_target());
  scenario.set("current", 2).set("load", 700).cycle();
  SnapshotStore snapshots;
  snapshots.publish(scenario.snapshot());
  const auto read = [&](const std::string& selector, Duration later = {}) {
    return read_metric({"default", "trimtab_desired_replicas", selector}, snapshots,
                       scenario.now().steady + later);
  };
  EXPECT_EQ(read("").status, 503);
  EXPECT_EQ(read("target=other").status, 503);
  EXPECT_EQ(
      read("target=web").body,
      R"({"kind":"ExternalMetricValueList","apiVersion":"external.metrics.k8s.io/v1beta1","metadata":{},"items":[)"
      R"({"metricName":"trimtab_desired_replicas","metricLabels":{"target":"web","target_namespace":"default"},)"
      R"("timestamp":"1970-01-01T12:00:00Z","value":"7"}]})"
      "\n");
  snapshots.mark_ready();
  EXPECT_EQ(read("").status, 200);
  EXPECT_EQ(read("target=other").status, 404);
  EXPECT_THAT(read("target=web", 1min).body,
              HasSubstr(R"(the last one is 1m old","reason":"ServiceUnavailable","code":503)"));
}

Result<User> identify(const std::vector<net::Header>& headers) {
  return IdentityHeaders{{"user", "other-user"}, {"uid"}, {"group"}, {"extra-"}}.read(headers);
}

TEST(IdentityHeaders, NameTheUser) {
  const User user = identify({{"user", ""},
                              {"other-user", "ann"},
                              {"uid", "7"},
                              {"group", "a,b"},
                              {"group", "c"},
                              {"extra-x%2fy", "1"}})
                        .value();
  EXPECT_EQ(user.name, "ann");
  EXPECT_EQ(user.uid, "7");
  EXPECT_THAT(user.groups, ElementsAre("a,b", "c", "system:authenticated"));
  EXPECT_THAT(user.extra.at("x/y"), ElementsAre("1"));
}

TEST(IdentityHeaders, DoNotPromoteTheUnauthenticated) {
  EXPECT_FALSE(identify({{"group", "system:masters"}}));
  EXPECT_THAT(identify({{"user", "system:anonymous"}})->groups, ElementsAre());
  EXPECT_THAT(identify({{"user", "a"}, {"group", "system:unauthenticated"}})->groups,
              ElementsAre("system:unauthenticated"));
}

}  // namespace
}  // namespace trimtab::exporter
