#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/text.h"
#include "kube/workloads/workloads.h"
#include "test/support/simulated_cluster.h"
#include "test/support/watched_scenario.h"

namespace trimtab::kube {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The Deployment `web` has 2 replicas, and its target takes its state from Temporal. It is 12:00:00.
class TemporalVersions : public testing::Test, protected test::SimulatedCluster {
 protected:
  static constexpr std::string_view present = "WorkerDeployment";
  static constexpr std::string_view former = "TemporalWorkerDeployment";

  TemporalVersions() {
    workloads.apply({.upserted = test::Scenario(test::watched_target("state.temporal = true")).configured()});
    answer_discovery();
    loop.request("/deployments?")
        .answer(test::list_json("Deployment", 10, {test::deployment_json("web", 2, 9)}));
    loop.request("/deployments?watch").open();
  }

  static std::string owner(std::string_view status, std::string_view delay = "0s") {
    return fmt::format(
        R"({{"metadata":{{"name":"orders","namespace":"default","resourceVersion":"9"}},)"
        R"("spec":{{"sunset":{{"scaledownDelay":"{}"}}}},"status":{{"deprecatedVersions":[)"
        R"({{"status":"{}","drainedSince":"2026-01-02T11:50:00Z","deployment":{{"name":"web"}}}}]}}}})",
        delay, status);
  }

  static std::string path_of(std::string_view kind) { return fmt::format("/{}s?", lower_case(kind)); }

  /// Answers the questions under way about Temporal's kinds.
  void install(const std::vector<std::string_view>& kinds) const {
    std::vector<std::string> resources;
    resources.reserve(kinds.size());
    for (const std::string_view kind : kinds) {
      resources.push_back(
          fmt::format(R"({{"name":"{}s","namespaced":true,"kind":"{}"}})", lower_case(kind), kind));
    }
    answer_all("/apis/temporal.io", R"({"versions":[{"version":"v1alpha1"}]})");
    answer_all("/apis/temporal.io/v1alpha1",
               fmt::format(R"({{"resources":[{}]}})", fmt::join(resources, ",")));
  }
  void answer_all(std::string_view path, const std::string& body) const {
    for (const auto& request : loop.requests()) {
      if (request->url.ends_with(path)) {
        request.answer(body);
      }
    }
  }

  void list(std::string_view kind, const std::vector<std::string>& objects) const {
    loop.request(path_of(kind)).answer(test::list_json(kind, 10, objects));
    loop.request(path_of(kind)).open();
  }
  void refuse(std::string_view kind) const {
    loop.request(path_of(kind)).answer(403, test::status_json(403, "Forbidden", "not yours"));
  }
  void change(std::string_view kind, const std::string& object) const {
    loop.request(path_of(kind)).send_line(test::event_json("MODIFIED", object));
  }

  /// As the rule has been told, or why it has none.
  std::string state() const {
    const rules::TextVerdict verdict = cache.state_of(
        cache.find({"default", "web"}).get(), {.state_from = rules::WorkloadSelector::StateFrom::temporal});
    return verdict ? *verdict : verdict.error().detail;
  }

  rules::WorkloadCache cache = rules::WorkloadCache::not_listed();
  std::vector<std::string> failures;
  Workloads workloads{
      loop,
      client,
      {.on_all = [this](const rules::PartId& /*part*/, rules::WorkloadCache all) { cache = std::move(all); },
       .on_one = [this](const rules::PartId& /*part*/, const TargetId& id,
                        const auto& facts) { cache.workloads[id] = facts; },
       .on_incident =
           [this](const Incident& incident) {
             if (incident.fault) {
               failures.push_back(incident.kind.name);
             }
           }}};
};

TEST_F(TemporalVersions, ADrainedOneIsDrainingUntilItsDelayHasPassed) {
  install({present, former});
  list(former, {});
  list(present, {owner("Drained", "11m")});
  keep_watching(1min - 1ms);
  EXPECT_EQ(state(), "Draining");
  loop.advance(1ms);
  EXPECT_EQ(state(), "Drained");

  change(present, owner("Drained", "12m"));
  EXPECT_EQ(state(), "Draining");
  keep_watching(1min);
  EXPECT_EQ(state(), "Drained");
}

TEST_F(TemporalVersions, ADrainedOneThatIsZeroedEarlyIsNotBroughtBack) {
  install({present});
  list(present, {owner("Drained", "1h")});
  EXPECT_EQ(state(), "Draining");
  change("Deployment", test::deployment_json("web", 0, 11));
  EXPECT_EQ(state(), "Drained");
}

TEST_F(TemporalVersions, WithBothKindsTheFormerCountsUntilThePresentOneListsTheVersion) {
  install({present, former});
  list(present, {});
  EXPECT_THAT(state(), HasSubstr("has not listed the workloads yet"));
  list(former, {owner("Draining")});
  EXPECT_EQ(state(), "Draining");
  change(present, owner("Drained"));
  EXPECT_EQ(state(), "Drained");
  change(former, owner("Inactive"));
  EXPECT_EQ(state(), "Drained");
}

TEST_F(TemporalVersions, ThePresentKindIsFoundWhenItIsInstalledLater) {
  install({former});
  list(former, {owner("Draining")});
  EXPECT_EQ(state(), "Draining");
  loop.advance(1s);
  install({present, former});
  EXPECT_EQ(state(), "Draining");
  list(present, {owner("Drained")});
  EXPECT_EQ(state(), "Drained");
  EXPECT_THAT(failures, IsEmpty());
}

TEST_F(TemporalVersions, TheFormerKindDoesNotStandInForAPresentOneThatCannotBeRead) {
  install({present, former});
  list(former, {owner("Drained")});
  refuse(present);
  EXPECT_THAT(state(), HasSubstr("cannot watch the kind WorkerDeployment"));
}

TEST_F(TemporalVersions, RightsToThePresentKindAreEnough) {
  install({present, former});
  list(present, {owner("Drained")});
  refuse(former);
  loop.advance(1s);
  refuse(former);
  EXPECT_EQ(state(), "Drained");
  EXPECT_THAT(failures, ElementsAre(former));
}

TEST_F(TemporalVersions, WithNeitherKindThePresentOneIsMissed) {
  install({});
  EXPECT_EQ(state(), "cannot watch the kind WorkerDeployment: the cluster has no such kind");
  EXPECT_THAT(failures, ElementsAre(present));
}

}  // namespace
}  // namespace trimtab::kube
