#include "kube/workloads/workloads.h"

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "test/support/scenario.h"
#include "test/support/simulated_cluster.h"

namespace trimtab::kube {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;
using testing::SizeIs;

/// The Deployments `a` and `b` are in `default`, and `b` has the label `queue`.
class WorkloadEdits : public testing::Test, protected test::SimulatedCluster {
 protected:
  static std::string target(std::string_view keys) {
    return fmt::format("[[target]]\nmax = 9\n{}\nsignal = [{{ name = 'a', query = 'a', per_replica = 1 }}]\n",
                       keys);
  }

  static std::string labelled(std::string_view queue, int version) {
    std::string json = test::deployment_json("b", 4, version);
    return json.insert(json.find(R"("name")"),
                       fmt::format(R"("labels":{{"queue":"{}","team":"x"}},)", queue));
  }

  void start(const std::string& targets) {
    reload(targets);
    answer_discovery();
    loop.request("deployments?")
        .answer(test::list_json("Deployment", 10, {test::deployment_json("a", 4, 9), labelled("mail", 9)}));
    loop.request("watch=true").open();
  }

  /// Gives how many requests it has caused.
  std::size_t reload(const std::string& targets) {
    const std::size_t before = loop.sent().size();
    told.clear();
    workloads.apply(engine.reload(test::Scenario("[kubernetes]\n" + targets).configured()).edits);
    loop.advance();
    return loop.sent().size() - before;
  }

  const std::string named_a = target("workload = 'Deployment/a'");
  const std::string named_b = target("workload = 'Deployment/b'");
  rules::Engine engine;
  /// By rule, since the last reload.
  std::map<std::string, rules::WorkloadCache> told;
  /// Each target of a fleet, with whether it has it.
  std::vector<std::pair<std::string, bool>> memberships;
  Workloads workloads{
      loop,
      client,
      {.on_all = [this](const rules::PartId& part,
                        rules::WorkloadCache cache) { told[part.rule.key] = std::move(cache); },
       .on_one = [this](const rules::PartId& /*part*/, const TargetId& id,
                        const auto& facts) { memberships.emplace_back(id.name, facts != nullptr); },
       .on_incident = [](const Incident& /*incident*/) {}}};
};

TEST_F(WorkloadEdits, OnlyTheEditedRuleIsToldAgainAndNothingIsListed) {
  start(named_a + named_b);
  EXPECT_EQ(reload(named_a + target("workload = 'Deployment/b'\nmin = 2")), 0);
  EXPECT_THAT(told, ElementsAre(Key("target/default/b")));
}

TEST_F(WorkloadEdits, ALabelThatIsNewlyNeededIsKnownWithoutAList) {
  start(named_a + named_b);
  loop.request("watch=true").send_line(test::event_json("MODIFIED", labelled("sms", 11)));
  EXPECT_THAT(memberships, IsEmpty());

  EXPECT_EQ(reload(named_a + target("workload = 'Deployment/b'\neach.labels.q = 'queue'")), 0);
  EXPECT_THAT(told.at("target/default/b").find({"default", "b"})->labels, ElementsAre(Pair("queue", "sms")));
  loop.request("watch=true").send_line(test::event_json("MODIFIED", labelled("push", 12)));
  EXPECT_THAT(memberships, SizeIs(1));
  EXPECT_EQ(reload(named_a + named_b), 0);
}

TEST_F(WorkloadEdits, AFleetLosesAWorkloadThatIsNamedAndGetsItBack) {
  const std::string fleet = target("workloads = { kind = 'Deployment', namespaces = ['default'] }");
  start(fleet);
  EXPECT_EQ(reload(fleet + named_b), 0);
  EXPECT_EQ(reload(fleet), 0);
  EXPECT_THAT(memberships, ElementsAre(Pair("b", false), Pair("b", true)));
}

TEST_F(WorkloadEdits, WhileAWiderListIsAwaitedNoRuleGoesByTheOldOne) {
  start(named_a);
  EXPECT_GT(reload(named_a + target("workload = 'Deployment/c'\nnamespace = 'other'")), 0);
  EXPECT_TRUE(told.at("target/default/a").lost);
  EXPECT_FALSE(workloads.settled({"target/default/a"}));
}

}  // namespace
}  // namespace trimtab::kube
