#include "kube/write/writer.h"

#include <gmock/gmock.h>

#include "test/support/simulated_cluster.h"
#include "test/support/watched_scenario.h"

namespace trimtab::kube {
namespace {

using namespace std::chrono_literals;
using rules::WriteError;
using test::deployment_json;
using test::status_json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using Outcome = rules::WriteResult::Outcome;

/// Watching all Deployments in `default`, and their HPAs.
std::unique_ptr<Workloads> watch_deployments(net::EventLoop& loop, Client& client) {
  const auto ignore = [](const auto&... /*arguments*/) {};
  auto workloads = std::make_unique<Workloads>(loop, client, Workloads::Callbacks{ignore, ignore, ignore});
  workloads->apply({.upserted = test::Scenario(test::watched_target()).configured()});
  return workloads;
}

/// The Deployments `a` to `j` have 4 replicas at version 9.
class KubeWriter : public testing::Test, protected test::SimulatedCluster {
 protected:
  KubeWriter() {
    std::vector<std::string> deployments;
    for (const char name : std::string_view("abcdefghij")) {
      deployments.push_back(deployment_json({&name, 1}, 4, 9));
    }
    answer_discovery();
    loop.request("deployments?").answer(test::list_json("Deployment", 10, deployments));
    loop.request("horizontalpodautoscalers?").answer(test::list_json("HorizontalPodAutoscaler", 10));
    for (const auto& watch : loop.requests("watch=true")) {
      watch.open();
    }
  }

  static TargetId id(char name) { return {"default", std::string(1, name)}; }

  /// Each is to have 6 replicas.
  void order(std::string_view names) {
    for (const char name : names) {
      const auto facts = workloads->feed_of({"apps", "Deployment"})->facts(id(name));
      writer.write(
          {id(name), std::make_shared<const rules::WorkloadFacts>(facts.value()), 6, false, are_retries});
    }
  }
  void write(std::string_view names) {
    order(names);
    loop.advance();
  }

  test::SimulatedRequest patch(char name) const { return loop.request(fmt::format("/{}/scale", name)); }
  std::vector<test::SimulatedRequest> patches() const { return loop.requests("/scale"); }
  void accept(char name) const { patch(name).answer(test::scale_json({&name, 1}, 6, 20)); }
  void conflict(char name) const {
    patch(name).answer(409, status_json(409, "Conflict", "the object has been modified"));
  }
  void throttle(char name, Duration retry_after) const {
    patch(name).answer(429, status_json(429, "TooManyRequests", "Too many requests"), retry_after);
  }
  void tell_watch(const std::string& deployment) const {
    loop.request("deployments?watch").send_line(test::event_json("MODIFIED", deployment));
  }

  void take_end(const TargetId& target, const rules::WriteResult& result) {
    EXPECT_TRUE(ended.emplace(target.name.front(), result).second) << target.name << " has ended twice";
    after_end();
  }
  std::optional<WriteError> error_of(char name) const {
    const rules::WriteResult& result = ended.at(name);
    return result.outcome == Outcome::failed ? std::optional(result.error) : std::nullopt;
  }

  bool leads = true;
  bool are_retries = false;
  std::map<char, rules::WriteResult> ended;
  std::function<void()> after_end = [] {};
  std::unique_ptr<Workloads> workloads = watch_deployments(loop, client);
  Writer writer{
      loop, client, *workloads, {[this] { return leads; }, std::bind_front(&KubeWriter::take_end, this)}};
};

TEST_F(KubeWriter, TakesAnAnswerJustBeforeTheTimeout) {
  write("a");
  EXPECT_THAT(patch('a')->body.value(), HasSubstr(R"("resourceVersion":"9"},"spec":{"replicas":6})"));
  loop.advance(5s - 1ms);
  accept('a');
  EXPECT_EQ(ended.at('a').outcome, Outcome::written);
}

TEST_F(KubeWriter, AWriteThatTimesOutIsNotRepeatedAndItsLateAnswerIsIgnored) {
  write("a");
  const auto request = patch('a');
  loop.advance(5s);
  request.answer(test::scale_json("a", 6, 20));
  EXPECT_EQ(error_of('a'), WriteError::unreachable);
  EXPECT_EQ(ended.at('a').message, "no complete response within 5s");
  EXPECT_THAT(patches(), IsEmpty());
}

TEST_F(KubeWriter, AfterAConflictItReadsTheObjectAndWritesOnItsNewVersion) {
  write("a");
  conflict('a');
  loop.request("/deployments/a").answer(deployment_json("a", 4, 15));
  EXPECT_THAT(patch('a')->body.value(), HasSubstr(R"("resourceVersion":"15")"));
  accept('a');
  EXPECT_EQ(ended.at('a').outcome, Outcome::written);
  EXPECT_EQ(ended.at('a').conflicts, 1);
}

TEST_F(KubeWriter, AfterAConflictItLeavesACountThatAnotherHasSet) {
  write("a");
  conflict('a');
  loop.request("/deployments/a").answer(deployment_json("a", 9, 15));
  EXPECT_EQ(ended.at('a').outcome, Outcome::overtaken);
  EXPECT_THAT(patches(), IsEmpty());
}

TEST_F(KubeWriter, GivesUpAtTheFifthConflict) {
  write("a");
  for (int version = 11; version < 15; ++version) {
    conflict('a');
    loop.request("/deployments/a").answer(deployment_json("a", 4, version));
  }
  conflict('a');
  EXPECT_EQ(error_of('a'), WriteError::conflict);
  EXPECT_EQ(ended.at('a').conflicts, 5);
}

TEST_F(KubeWriter, FailsIfTheReadAfterAConflictTimesOut) {
  write("a");
  conflict('a');
  loop.advance(5s - 1ms);
  EXPECT_THAT(ended, IsEmpty());
  loop.advance(1ms);
  EXPECT_EQ(error_of('a'), WriteError::unreachable);
}

TEST_F(KubeWriter, WaitsAsLongAsA429AsksAndAtLeastASecond) {
  write("a");
  for (const auto& [asked, waited] : {std::pair(0s, 1s), std::pair(3s, 3s)}) {
    throttle('a', asked);
    loop.advance(waited - 1ms);
    EXPECT_THAT(patches(), IsEmpty());
    loop.advance(1ms);
  }
  accept('a');
  EXPECT_EQ(ended.at('a').outcome, Outcome::written);
}

TEST_F(KubeWriter, DoesNotWaitAfterA429IfTheOrderWouldHaveOnlyASecondLeft) {
  write("ab");
  loop.advance(1s - 1ms);
  throttle('a', 8s);
  loop.advance(1ms);
  throttle('b', 8s);
  EXPECT_THAT(ended, ElementsAre(Key('b')));
  EXPECT_EQ(error_of('b'), WriteError::throttled);
  loop.advance(8s);
  accept('a');
  EXPECT_EQ(ended.at('a').outcome, Outcome::written);
}

TEST_F(KubeWriter, SlowWritesMakeRoomForOthers) {
  write("abcdefghij");
  loop.advance(WriteQueue::patience - 1ms);
  EXPECT_EQ(patches().size(), 8);
  loop.advance(1ms);
  EXPECT_EQ(patches().size(), 10);
}

TEST_F(KubeWriter, AnOrderThatHasWaitedTenSecondsForItsTurnIsNotSent) {
  are_retries = true;
  write("abcdefghij");
  EXPECT_EQ(patches().size(), 8);
  for (const char name : std::string_view("abcdefgh")) {
    throttle(name, 8s);
  }
  loop.advance(10s - 1ms);
  accept('a');
  EXPECT_TRUE(patch('i').under_way());
  loop.advance(1ms);
  accept('b');
  EXPECT_EQ(ended.at('j').outcome, Outcome::overtaken);
  EXPECT_THAT(loop.requests("/j/"), IsEmpty());
}

TEST_F(KubeWriter, OneThatWasNotSentBecauseOthersHungSaysSo) {
  are_retries = true;
  write("abcdefghi");
  for (const char name : std::string_view("abcdefgh")) {
    throttle(name, 8s);
  }
  loop.advance(13s);
  EXPECT_TRUE(ended.at('a').is_costly);
  EXPECT_EQ(ended.at('i').outcome, Outcome::crowded_out);
}

TEST_F(KubeWriter, AnOrderIsVoidIfTheWorkloadChangesWhileItWaits) {
  write("abcdefghi");
  tell_watch(deployment_json("i", 5, 11));
  accept('a');
  EXPECT_EQ(ended.at('i').outcome, Outcome::overtaken);
  EXPECT_EQ(patches().size(), 7);
}

TEST_F(KubeWriter, AChangedVersionStateVoidsOnlyAnOrderThatRestsOnIt) {
  for (const char name : {'a', 'b'}) {
    auto facts = workloads->feed_of({"apps", "Deployment"})->facts(id(name)).value();
    facts.version_state = "Draining";
    writer.write({id(name), std::make_shared<const rules::WorkloadFacts>(facts), 6, name == 'a'});
  }
  loop.advance();
  accept('b');
  EXPECT_EQ(ended.at('a').outcome, Outcome::overtaken);
  EXPECT_EQ(ended.at('b').outcome, Outcome::written);
}

TEST_F(KubeWriter, SendsNoPatchOnceLeadershipIsLostButHearsOfOneUnderWay) {
  write("abc");
  throttle('a', 1s);
  conflict('b');
  leads = false;
  write("d");
  loop.request("/deployments/b").answer(deployment_json("b", 4, 15));
  accept('c');
  loop.advance(1s);
  EXPECT_THAT(patches(), IsEmpty());
  for (const char name : {'a', 'b', 'd'}) {
    EXPECT_EQ(ended.at(name).outcome, Outcome::overtaken) << name;
  }
  EXPECT_EQ(ended.at('c').outcome, Outcome::written);
}

TEST_F(KubeWriter, AWatchThatDoesNotTellOfAWriteIsBegunAnew) {
  const auto watch = loop.request("deployments?watch");
  write("a");
  accept('a');
  loop.advance(5s - 1ms);
  EXPECT_TRUE(watch.under_way());
  loop.advance(1ms);
  EXPECT_FALSE(watch.under_way());
}

TEST_F(KubeWriter, CancellingAllDropsWhatWaitsPausesAndIsUnderWay) {
  write("abcdefghi");
  throttle('a', 1s);
  const auto late = patch('b');
  EXPECT_EQ(writer.cancel().size(), 9);
  late.answer(test::scale_json("b", 6, 20));
  loop.advance(2s);
  EXPECT_THAT(patches(), IsEmpty());
  EXPECT_THAT(ended, IsEmpty());
  EXPECT_FALSE(writer.cancel(id('b')));
}

TEST_F(KubeWriter, CancellingOneUnderWayGivesItsTurnToTheNextAndIgnoresItsLateAnswer) {
  write("abcdefghi");
  const auto late = patch('b');
  EXPECT_TRUE(writer.cancel(id('b')));
  EXPECT_FALSE(writer.cancel(id('b')));
  late.answer(test::scale_json("b", 6, 20));
  for (const char name : std::string_view("iacdefgh")) {
    accept(name);
  }
  EXPECT_EQ(ended.size(), 8);
  EXPECT_FALSE(ended.contains('b'));
}

TEST_F(KubeWriter, CancellingOneThatWaitsOrPausesSendsNothingForIt) {
  order("abc");
  EXPECT_TRUE(writer.cancel(id('a')));
  loop.advance();
  throttle('b', 1s);
  EXPECT_TRUE(writer.cancel(id('b')));
  loop.advance(2s);
  accept('c');
  EXPECT_THAT(patches(), IsEmpty());
  EXPECT_THAT(ended, ElementsAre(Key('c')));
}

TEST_F(KubeWriter, ThereIsNothingToCancelJustAfterSuccess) {
  write("ab");
  after_end = [this] {
    EXPECT_FALSE(writer.cancel(id('a')));
    EXPECT_TRUE(writer.cancel(id('b')));
  };
  accept('a');
  EXPECT_THAT(ended, ElementsAre(Key('a')));
  EXPECT_THAT(patches(), IsEmpty());
}

/// The role `decode` of the group `llm` is to go from 4 replicas to 6, and its adapter has been written.
class RoleWriter : public testing::Test, protected test::SimulatedCluster {
 protected:
  RoleWriter() {
    workloads.apply({.upserted = test::Scenario(R"([kubernetes]
[[target]]
workload = 'RoleBasedGroupScalingAdapter/llm-decode'
max = 9
signal = [{ name = 'a', query = 'a', per_replica = 1 }]
)")
                                     .configured()});
    for (const auto& request : loop.requests()) {
      request.answer(R"({"versions":[{"version":"v1alpha2"}]})");
    }
    for (const auto& request : loop.requests()) {
      request.answer(R"({"resources":[{"name":"groups","namespaced":true,"kind":"RoleBasedGroup"},
          {"name":"adapters","namespaced":true,"kind":"RoleBasedGroupScalingAdapter"},{"name":"adapters/scale"}]})");
    }
    loop.request("/groups?").answer(test::list_json("RoleBasedGroup", 10, {group(4, 9)}));
    loop.request("/adapters?").answer(test::list_json("RoleBasedGroupScalingAdapter", 10, {adapter}));
    for (const auto& watch : loop.requests()) {
      watch.open();
    }
    const TargetId id{"default", "llm-decode"};
    const auto facts = workloads.feed_of({"workloads.x-k8s.io", "RoleBasedGroupScalingAdapter"})->facts(id);
    writer.write({id, std::make_shared<const rules::WorkloadFacts>(facts.value()), 6});
    loop.advance();
    loop.request("/scale").answer(test::scale_json("llm-decode", 6, 11));
  }

  static std::string group(int replicas, int version) {
    return fmt::format(R"({{"metadata":{{"name":"llm","namespace":"default","resourceVersion":"{}"}},)"
                       R"("spec":{{"roles":[{{"name":"decode","replicas":{}}}]}}}})",
                       version, replicas);
  }

  test::SimulatedRequest to_group() const { return loop.request("/groups/llm"); }
  void refuse(std::string_view why = stale) const {
    to_group().answer(
        403, status_json(
                 403, "Forbidden",
                 fmt::format(R"(admission webhook \"vrolebasedgroup.kb.io\" denied the request: {})", why)));
  }

  static constexpr const char* adapter =
      R"({"metadata":{"name":"llm-decode","namespace":"default","resourceVersion":"8"},)"
      R"("spec":{"replicas":4,"scaleTargetRef":{"name":"llm","role":"decode"}}})";
  static constexpr std::string_view stale =
      R"(spec.roles[0].replicas (role \"decode\"): cannot be changed to 6 while scalingAdapter.enable is true )"
      R"(and ScalingAdapter \"llm-decode\" has spec.replicas 4)";
  static constexpr auto ignore = [](const auto&... /*arguments*/) {};

  std::vector<Outcome> ends;
  Workloads workloads{loop, client, {ignore, ignore, ignore}};
  Writer writer{
      loop,
      client,
      workloads,
      {[] { return true; }, [this](const TargetId& /*target*/,
                                   const rules::WriteResult& result) { ends.push_back(result.outcome); }}};
};

TEST_F(RoleWriter, WaitsForTheWebhookToSeeTheAdapter) {
  refuse();
  loop.advance(250ms);
  to_group().answer(group(6, 12));
  EXPECT_THAT(ends, ElementsAre(Outcome::written));
}

TEST_F(RoleWriter, IsDoneIfTheControllerHasCopiedTheCountMeanwhile) {
  for (int refusals = 1; refusals <= 5; ++refusals) {
    refuse();
    loop.advance(refusals * 250ms);
  }
  to_group().answer(409, status_json(409, "Conflict", "the object has been modified"));
  to_group().answer(group(6, 12));
  EXPECT_THAT(ends, ElementsAre(Outcome::written));
}

TEST_F(RoleWriter, FailsIfTheWebhookGoesOnRefusing) {
  for (int refusals = 1; refusals <= 5; ++refusals) {
    refuse();
    loop.advance(refusals * 250ms);
  }
  refuse();
  EXPECT_THAT(ends, ElementsAre(Outcome::failed));
}

TEST_F(RoleWriter, FailsAtOnceOnAnyOtherRefusal) {
  refuse("no more GPUs for this team");
  EXPECT_THAT(ends, ElementsAre(Outcome::failed));
}

}  // namespace
}  // namespace trimtab::kube
