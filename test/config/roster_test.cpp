#include "config/autoscalers/roster.h"

#include <gmock/gmock.h>

#include "rules/policy/rule_queries.h"
#include "test/support/scenario.h"

namespace trimtab::config {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class Autoscalers : public testing::Test {
 protected:
  Autoscalers() { configure(""); }

  void configure(const std::string& terms) {
    roster.configure(std::make_shared<const Settings>(
        test::parse_text("prometheus.url = 'http://a'\nsource.b.url = 'http://b'\nbudget = [{ name = 'gpus', "
                         "max = 8 }]\n[kubernetes]\n[autoscalers]\n" +
                         terms)
            .value()));
  }

  /// Its workload has its name, and it is the younger for a later letter.
  static kube::AutoscalerObject object(const std::string& name, std::string_view more = "",
                                       std::string_view query = "load") {
    return {
        .id = {"shop", name},
        .uid = name,
        .created = WallTime(Duration(name.front())),
        .spec = fmt::format(
            R"({{"scaleTargetRef":{{"name":"{}"}},"maxReplicas":9,"signals":[{{"name":"load","query":"{}","perReplica":1}}]{}}})",
            name, query, more)};
  }

  std::string refusal(const std::string& name) const {
    const auto found = roster.standing_of({"shop", name})->refusal;
    return found ? fmt::format("{}: {}", found->reason, found->message) : "";
  }

  const rules::TargetPolicy& policy(const std::string& name) const {
    return roster.standing_of({"shop", name})->rule->as<rules::NamedTarget>()->policy;
  }

  Roster roster{[](auto&&...) { return false; }};
};

TEST_F(Autoscalers, AnEditTouchesNoOtherAndAStatusNone) {
  roster.replace({object("a"), object("b")});
  EXPECT_THAT(roster.put(object("a", R"(,"minReplicas":2)")).edits.upserted, SizeIs(1));
  kube::AutoscalerObject written = object("b");
  written.status.desired = 3;
  EXPECT_THAT(roster.put(written).edits.upserted, IsEmpty());
  const Roster::Changes relisted = roster.replace({written});
  EXPECT_THAT(relisted.edits.upserted, IsEmpty());
  EXPECT_THAT(relisted.edits.removed, ElementsAre(rules::RuleId{"target/shop/a"}));
}

TEST_F(Autoscalers, TheOperatorsSourcesAndDefaultsApply) {
  configure("sources = ['b']\ndefaults.scale_down = { window = '9m', tolerance = 0.3 }");
  roster.put(object("a", R"(,"scaleDown":{"tolerance":0.2})"));
  EXPECT_EQ(policy("a").scale_down.window, std::chrono::minutes(9));
  EXPECT_EQ(policy("a").scale_down.tolerance, 0.2);
  rules::for_each_query(policy("a"), [](const rules::Query& query, rules::QueryPurpose purpose) {
    const bool is_the_teams = purpose.use != rules::QueryUse::history;
    EXPECT_TRUE(!is_the_teams || (query.source == "b" && query.tenant == "shop")) << query.promql;
  });
  roster.put(object("b", R"(,"maxFrom":{"query":"x","source":"prometheus"})"));
  EXPECT_THAT(refusal("b"), HasSubstr("that the administrator lists"));
}

TEST_F(Autoscalers, ABudgetAndItsPriorityAreOnlyAsGranted) {
  configure("grant = [{ namespaces = ['shop'], budget = 'gpus', priority = 5 }]");
  roster.replace(
      {object("a", R"(,"budget":"gpus","priority":5)"), object("b", R"(,"budget":"gpus","priority":6)")});
  EXPECT_EQ(refusal("a"), "");
  EXPECT_THAT(refusal("b"), HasSubstr("at most 5"));
  configure("grant = [{ namespaces = ['other'], budget = 'gpus' }]");
  EXPECT_THAT(refusal("a"), HasSubstr("granted to this namespace"));
  EXPECT_THAT(roster.rules(), IsEmpty());
}

TEST_F(Autoscalers, TheOldestAreServedUpToTheLimit) {
  configure("per_namespace = 2");
  roster.replace({object("c"), object("a"), object("b")});
  EXPECT_THAT(refusal("c"), HasSubstr("TooMany"));
  EXPECT_THAT(roster.erase({"shop", "a"}).edits.upserted, SizeIs(1));
  EXPECT_EQ(refusal("c"), "");
}

TEST_F(Autoscalers, FloorsCannotHoldEachOtherUp) {
  roster.replace({object("a", R"(,"atLeast":{"of":"b"})"), object("b", R"(,"atLeast":{"of":"a"})")});
  EXPECT_EQ(refusal("a"), "");
  EXPECT_THAT(refusal("b"), HasSubstr("forms a cycle"));
}

TEST_F(Autoscalers, TheLastSpecThatWasAnsweredStandsInThroughSeveralBadOnes) {
  roster.put(object("a", "", "good"));
  roster.put(object("a", "", "refused"));
  roster.note_refusal({"shop", "a"}, "load", "no");
  roster.put(object("a", R"(,"minReplicas":"x")"));
  configure("max = 20");
  EXPECT_THAT(refusal("a"), HasSubstr("InvalidSpec: spec.minReplicas"));
  EXPECT_EQ(policy("a").signals.front().query.promql, "good");

  kube::AutoscalerObject another = object("a", R"(,"minReplicas":"x")");
  another.uid = "new";
  EXPECT_THAT(roster.put(another).edits.removed, SizeIs(1));
}

TEST_F(Autoscalers, ASpecFromTheStatusIsHeldToTheTermsToo) {
  kube::AutoscalerObject bad = object("a", R"(,"minReplicas":"x")");
  bad.status.last_good_spec = object("a", R"(,"budget":"gpus")").spec;
  EXPECT_THAT(roster.put(bad).edits.upserted, IsEmpty());
}

TEST_F(Autoscalers, AnEditIsNotBlamedForAQueryThatItLeftAlone) {
  roster.put(object("a"));
  roster.put(object("a", R"(,"minReplicas":3)"));
  roster.note_refusal({"shop", "a"}, "load", "many-to-many matching");
  EXPECT_EQ(policy("a").bounds.base.min, 3);
}

TEST_F(Autoscalers, WhatStandsInForAShadowWritesNothing) {
  roster.put(object("a"));
  roster.put(object("a", R"(,"mode":"Shadow","minReplicas":"x")"));
  EXPECT_TRUE(policy("a").shadow);
  EXPECT_FALSE(policy("a").write);
}

TEST_F(Autoscalers, ALoweredLimitCutsThoseInForceAndRefusesNewOnes) {
  roster.put(object("a", R"(,"schedules":[{"min":8,"max":50}])"));
  configure("max = 4");
  roster.put(object("b"));
  EXPECT_THAT(refusal("a"), HasSubstr("above the 4"));
  EXPECT_EQ(policy("a").bounds.widest().max, 4);
  EXPECT_THAT(roster.rules(), SizeIs(1));
  configure("");
  EXPECT_EQ(policy("a").bounds.widest().max, 50);
}

}  // namespace
}  // namespace trimtab::config
