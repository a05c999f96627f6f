#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "render/explanation.h"
#include "rules/observation/observer.h"
#include "test/support/scenario.h"

namespace trimtab::test {
namespace {

using testing::HasSubstr;

/// What the one signal of `default/web` is measured as. Its pods are `a` and `b`, and `gone` has been
/// deleted.
class PodSignal : public testing::Test {
 protected:
  PodSignal() {
    const auto containers = std::make_shared<const std::vector<rules::ContainerRequests>>(
        std::vector<rules::ContainerRequests>{{"main", 1.5, 100}, {"proxy", 0.5, 0}});
    directory.by_owner[{"default", {"apps", "Deployment"}, "web"}] = {{"a", {}, containers},
                                                                      {"b", {}, containers}};
  }

  breaker::Measurement measure(std::string_view keys, std::string_view top = "") const {
    const Scenario scenario(
        fmt::format("[kubernetes]\n{}\n[[target]]\nworkload = 'Deployment/web'\nmax = 9\nsignal = [{{ name = "
                    "'it', {} }}]",
                    top, keys));
    const rules::TargetPolicy& policy = scenario.configured().front().as<rules::NamedTarget>()->policy;
    const rules::Query& query = policy.signals.front().query;
    rules::Answer::Builder series(query.grouping.each);
    for (const std::string pod : {"a", "b", "gone"}) {
      for (const auto& [container, value] : {std::pair("main", 0.75), {"proxy", 0.25}}) {
        series.add_text("default", pod, {query.grouping.text_label == "pod" ? pod : container, value});
      }
    }
    const rules::Answer answer = std::move(series).build();
    rules::Answers answers;
    answers.set(query.slot, {&answer});
    const rules::WorkloadFacts workload{.name_space = "default",
                                        .object = {{"apps", "Deployment"}, "v1", "web"}};
    const rules::Observer observer(policy, answers, scenario.now(), rules::CountSource::live,
                                   policy.watch()->with_pods ? &directory : nullptr);
    return observer.observe_load({"default", "web"}, &workload).signals.front().measured;
  }

  rules::PodDirectory directory;
};

TEST_F(PodSignal, AResourceIsOfTheReadyPodsContainers) {
  EXPECT_EQ(measure("resource = 'cpu', per_replica = 1").verdict, 2);
  EXPECT_EQ(measure("resource = 'cpu', per_replica = 1").pods, 2);
  EXPECT_EQ(measure("resource = 'cpu', per_replica = 1, container = 'proxy'").verdict, 0.5);
}

TEST_F(PodSignal, UtilizationIsOfTheRequests) {
  EXPECT_EQ(measure("resource = 'cpu', utilization = 0.7").verdict, 2 * 0.5);
  EXPECT_DOUBLE_EQ(*measure("resource = 'memory', utilization = 0.7, container = 'main'").verdict,
                   2 * 0.0075);
  EXPECT_THAT(measure("resource = 'memory', utilization = 0.7").verdict.error().detail,
              HasSubstr(R"(the container "proxy" of the pod "a" has no memory request)"));
}

TEST_F(PodSignal, SeriesAreJoinedToThePodsOwner) {
  const breaker::Measurement measured = measure("query = 'q', each.pod = 'pod', per_replica = 1");
  EXPECT_EQ(measured.verdict, 2);
  EXPECT_EQ(measured.pods, 2);
}

TEST_F(PodSignal, APerPodSignalGoesByThePodsOnlyIfAskedTo) {
  EXPECT_EQ(measure("query = 'q', per_pod = true, per_replica = 1").verdict, 3);
  EXPECT_EQ(measure("query = 'q', per_pod = true, per_replica = 1", "pods = true").verdict, 2);
}

TEST_F(PodSignal, ALostWatchIsAFaultOnlyWhereThePodsAreNeeded) {
  directory.lost = {FaultKind::unreachable, "lost"};
  EXPECT_EQ(measure("resource = 'cpu', per_replica = 1").verdict.error().detail, "lost");
  EXPECT_EQ(measure("query = 'q', per_pod = true, per_replica = 1", "pods = true").verdict, 3);
}

TEST(ScrapeInterval, AConfiguredOneKeepsASampleFromConfirmingItself) {
  Scenario scenario = steady(10, "prometheus.scrape_interval = '1m'\n" + web_target());
  EXPECT_EQ(scenario.set("load", 90'000).cycle(4), 10);
  EXPECT_EQ(scenario.set("load", 1000).cycle(4), 10);
  EXPECT_EQ(scenario.set("load", 4500).cycle(5), 45);
}

TEST(ScrapeInterval, ItIsLearnedFromHowOftenTheValueChanges) {
  Scenario scenario = steady(10);
  for (int scrape = 1; scrape <= 8; ++scrape) {
    scenario.set("load", 1000 - scrape).cycle(4);
  }
  EXPECT_EQ(scenario.set("load", 90'000).cycle(4), 10);
  EXPECT_EQ(scenario.set("load", 1000).cycle(4), 10);
}

TEST(MoreSeriesThanPods, TheLeastLoadedDecideAScaleUpForFiveMinutes) {
  Scenario scenario(web_target("ready = 'ready'") + "per_pod = true\n");
  scenario.set("current", 4).set("ready", 4).empty("load").add_pods("load", 4, 100).cycle(2 * window_cycles);
  EXPECT_EQ(scenario.add_pods("load", 2, 150).cycle(window_cycles), 4);
  EXPECT_THAT(render::explanation(scenario.decision()),
              HasSubstr("a scale-up uses only the least loaded 4 pods"));
  EXPECT_EQ(scenario.cycle(2), 7);
}

}  // namespace
}  // namespace trimtab::test
