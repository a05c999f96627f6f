#include <algorithm>
#include <chrono>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "kube/pods/pod_watch.h"
#include "test/support/simulated_cluster.h"

namespace trimtab::kube {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view of_web =
    R"("labels":{"pod-template-hash":"5d8"},"ownerReferences":[{"apiVersion":"apps/v1","kind":"ReplicaSet","name":"web-5d8","controller":true}])";

std::string pod_json(std::string_view name, std::string_view metadata = of_web,
                     std::string_view ready = "True") {
  return fmt::format(
      R"({{"metadata":{{"name":"{}","namespace":"default","resourceVersion":"11",{}}},)"
      R"("spec":{{"containers":[{{"name":"main","resources":{{"requests":{{"cpu":"250m","memory":"1Gi"}}}}}}],)"
      R"("initContainers":[{{"name":"setup"}},{{"name":"proxy","restartPolicy":"Always"}}]}},)"
      R"("status":{{"conditions":[{{"type":"Ready","status":"{}","lastTransitionTime":"1970-01-01T00:01:00Z"}}]}}}})",
      name, metadata, ready);
}

class Pods : public testing::Test, protected test::SimulatedCluster {
 protected:
  void list(const std::vector<std::string>& pods) {
    loop.advance();
    loop.request("pods?").answer(test::list_json("Pod", 10, pods));
    loop.request("watch=true").open();
    loop.advance();
  }
  void tell(std::string_view type, const std::string& pod) {
    loop.request("watch=true").send_line(test::event_json(type, pod));
  }

  std::vector<std::string> names(const rules::Kind& kind = {"apps", "Deployment"}) const {
    std::vector<std::string> all;
    std::ranges::transform(watch.directory()->of({"default", kind, "web"}), std::back_inserter(all),
                           &rules::ReadyPod::name);
    return all;
  }

  PodWatch watch{loop, client, "default", {[] {}, [](const Incident& /*incident*/) {}}};
};

TEST_F(Pods, KeepsTheReadyOnesWithTheRequestsOfWhatGoesOnRunning) {
  list({pod_json("a"), pod_json("b", of_web, "False"),
        pod_json("c", std::string(of_web) + R"(,"deletionTimestamp":"1970-01-01T00:02:00Z")")});
  EXPECT_TRUE(watch.settled());
  ASSERT_THAT(names(), ElementsAre("a"));
  const rules::ReadyPod& pod = watch.directory()->by_owner.begin()->second.front();
  EXPECT_EQ(pod.since, WallTime(std::chrono::minutes(1)));
  EXPECT_THAT(*pod.containers, ElementsAre(rules::ContainerRequests{"main", 0.25, 1 << 30},
                                           rules::ContainerRequests{"proxy"}));
}

TEST_F(Pods, APodGoesWhenItIsDeletedOrUnreadyOrLosesItsOwner) {
  list({pod_json("a"), pod_json("b"), pod_json("c")});
  tell("MODIFIED", pod_json("a"));
  EXPECT_THAT(names(), ElementsAre("b", "c", "a"));
  tell("DELETED", pod_json("a"));
  tell("MODIFIED", pod_json("b", of_web, "False"));
  tell("MODIFIED", pod_json("c", R"("labels":{})"));
  EXPECT_THAT(watch.directory()->by_owner, IsEmpty());
}

TEST_F(Pods, EachKindOfWorkloadHasItsOwn) {
  list(
      {pod_json(
           "a",
           R"("ownerReferences":[{"apiVersion":"apps/v1","kind":"StatefulSet","name":"web","controller":true}])"),
       pod_json("b", R"("labels":{"leaderworkerset.sigs.k8s.io/name":"web"})"),
       pod_json(
           "c",
           R"("labels":{"rollouts-pod-template-hash":"7"},"ownerReferences":[{"apiVersion":"apps/v1","kind":"ReplicaSet","name":"web-7","controller":true}])")});
  EXPECT_THAT(names({"apps", "StatefulSet"}), ElementsAre("a"));
  EXPECT_THAT(names({"leaderworkerset.x-k8s.io", "LeaderWorkerSet"}), ElementsAre("b"));
  EXPECT_THAT(names({"argoproj.io", "Rollout"}), ElementsAre("c"));
}

TEST_F(Pods, ARefusalNamesTheRights) {
  loop.advance();
  loop.request("pods?").answer(403, test::status_json(403, "Forbidden", "pods is forbidden"));
  EXPECT_TRUE(watch.settled());
  EXPECT_THAT(watch.directory()->lost.value().detail,
              HasSubstr("list and watch pods in the namespace default"));
}

TEST(Quantity, IsReadInEveryNotation) {
  EXPECT_EQ(parse_quantity("2"), 2);
  EXPECT_EQ(parse_quantity("500m"), 0.5);
  EXPECT_EQ(parse_quantity("1.5Ki"), 1536);
  EXPECT_EQ(parse_quantity("129e6"), 129e6);
  EXPECT_EQ(parse_quantity("1E"), 1e18);
  EXPECT_EQ(parse_quantity("1 core"), std::nullopt);
  EXPECT_EQ(parse_quantity(""), std::nullopt);
}

}  // namespace
}  // namespace trimtab::kube
