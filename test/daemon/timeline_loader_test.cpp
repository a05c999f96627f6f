#include "daemon/page/timeline_loader.h"

#include <gmock/gmock.h>

#include "net/url.h"
#include "test/daemon/cycles.h"

namespace trimtab::daemon {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Timelines : public testing::Test {
 protected:
  /// Of the first target of these rules, under another name.
  static exporter::ChartRequest request_for(std::string name, const std::string& rules = test::web_target()) {
    test::Scenario scenario(rules);
    scenario.set("current", {{"web", 2}}).set("load", {{"web", 200}}).cycle();
    auto decision = std::make_shared<rules::Decision>(*scenario.snapshot()->decisions.at(0));
    decision->target.name = std::move(name);
    return {decision, render::Span::hour};
  }

  void load(const exporter::ChartRequest& request) {
    loader.load(request, [this](const render::Timeline* timeline) {
      results.push_back(timeline != nullptr ? timeline->failure : "busy");
    });
  }

  /// Of the one query that is under way.
  std::string promql() const { return net::query_parameter(*loop.request()->body, "query").value(); }

  void answer_with_gauges() const {
    loop.request().answer(R"({"status":"success","data":{"resultType":"matrix","result":[)"
                          R"({"metric":{"line":"desired"},"values":[[1767355200,"2"]]}]}})");
  }

  test::SimulatedLoop loop;
  exporter::SnapshotStore snapshots;
  TimelineLoader loader{loop,
                        snapshots,
                        {{"",
                          {.urls = {"http://prometheus"},
                           .selector = R"(cluster="a")",
                           .tenant_parameter = "namespace",
                           .tenant_header = "X-Tenant"}}}};
  /// For each call that has ended: its failure, or that it was turned away.
  std::vector<std::string> results;
};

TEST_F(Timelines, ReadersOfOneTargetShareAQueryAndItsResult) {
  load(request_for("web"));
  load(request_for("web"));
  answer_with_gauges();
  loop.advance(9s);
  load(request_for("web"));
  EXPECT_THAT(results, testing::ElementsAre("", "", ""));
  EXPECT_EQ(loop.sent().size(), 1);
  loop.advance(1s);
  load(request_for("web"));
  EXPECT_EQ(loop.sent().size(), 2);
}

TEST_F(Timelines, ANameStaysAValueInTheQuery) {
  load(request_for(R"(a"} or up{b="\)"));
  EXPECT_THAT(promql(), HasSubstr(R"({target_namespace="default",target="a\"} or up{b=\"\\",cluster="a"})"));
  EXPECT_EQ(loop.request()->size_limit, TimelineReader::largest_reply);
}

TEST_F(Timelines, OneIsReadAtATimeWithAPauseAsLongAndTooManyAreTurnedAway) {
  for (std::size_t index = 0; index <= TimelineLoader::most_waiting; ++index) {
    load(request_for(std::to_string(index)));
  }
  EXPECT_THAT(results, testing::ElementsAre("busy"));
  loop.advance(3s);
  answer_with_gauges();
  loop.advance(2999ms);
  EXPECT_EQ(loop.sent().size(), 1);
  loop.advance(1ms);
  EXPECT_THAT(promql(), HasSubstr(R"(target="1")"));
}

TEST_F(Timelines, AFleetsQueriesNeverStandInForTheGauges) {
  load(request_for("web", test::fleet()));
  loop.request().answer(std::string(no_history));
  EXPECT_THAT(results, testing::ElementsAre(""));
  EXPECT_EQ(loop.sent().size(), 1);
}

TEST_F(Timelines, ATeamsQueriesStandInWithTheirTenant) {
  const exporter::ChartRequest request = request_for("web");
  auto policy = std::make_shared<rules::TargetPolicy>(*request.decision->target_policy());
  rules::change_queries(*policy, [](rules::Query& query) { query.tenant = "shop"; });
  auto decision = std::make_shared<rules::Decision>(*request.decision);
  decision->policy = policy;
  load({decision, render::Span::day});
  loop.request().answer(std::string(no_history));
  for (const char* own : {"current", "load"}) {
    EXPECT_EQ(promql(), own);
    EXPECT_EQ(loop.request()->url, "http://prometheus/api/v1/query_range?namespace=shop");
    EXPECT_THAT(loop.request()->headers, testing::Contains("X-Tenant: shop"));
    loop.request().answer(std::string(no_history));
  }
  EXPECT_THAT(results, testing::ElementsAre(""));
}

TEST_F(Timelines, ASourceThatDoesNotAnswerIsAskedOnce) {
  load(request_for("web"));
  loop.advance(10s);
  EXPECT_THAT(results, testing::ElementsAre(HasSubstr("`prometheus`: unreachable")));
  EXPECT_EQ(loop.sent().size(), 1);
}

TEST_F(Timelines, ASourceThatIsOverloadedIsLeftToTheCycles) {
  snapshots.edit_daemon_state(
      [](render::DaemonState& state) { state.sources[""].fault = Fault{FaultKind::skipped, ""}; });
  load(request_for("web"));
  EXPECT_THAT(results, testing::ElementsAre(HasSubstr("overloaded")));
  EXPECT_EQ(loop.sent().size(), 0);
}

}  // namespace
}  // namespace trimtab::daemon
