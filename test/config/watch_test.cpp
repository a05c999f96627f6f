#include <gmock/gmock.h>

#include "kube/workloads/watch_specs.h"
#include "test/support/scenario.h"

namespace trimtab::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

config::Loaded with_targets(std::initializer_list<std::string> targets,
                            std::string_view top = "[kubernetes]") {
  std::string text = fmt::format("prometheus.url = 'http://localhost'\n{}\n", top);
  for (const std::string& keys : targets) {
    text += "[[target]]\nmax = 9\nsignal = [{ name = 'a', query = 'a', per_replica = 1 }]\n" + keys + '\n';
  }
  return parse_text(text);
}

TEST(WatchSettings, Contradictions) {
  const std::string web = "workload = 'Deployment/web'\n";
  const std::string all = "workloads.kind = 'Deployment'\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"name = 'web'", "`current` is required, or else `workload`"},
      {web + "name = 'web'\ncurrent = 'c'\nwrite = true", "`write` needs the count from Kubernetes"},
      {all + "name = 'web'", "`workloads` needs a target without `name`"},
      {all + "current = 'c'", "`current` needs a fleet without `workloads`"},
      {all + "workloads.selector = 'a in b'", "`selector`: "},
      {all + "workloads.namespaces = ['a/../b']", "not a valid Kubernetes namespace"},
      {all + "workloads.namespaces = ['a']\nnamespace = 'b'", "without `namespaces`"},
      {web + "namespace = 'A?'", "not a valid Kubernetes namespace"},
      {"workloads.kind = 'Widget'", "needs its API group"},
      {"workload = 'RoleBasedGroup/llm'", "RoleBasedGroupScalingAdapter"},
      {"workloads.selector = 'a'", "`kind` is required"},
      {web + "state = { label = 'a', temporal = true }", "one of `label`, `annotation` and `temporal`"},
      {web + "state.label = 'a b'", "not a valid Kubernetes key"},
      {"workload = 'StatefulSet/db'\nstate.temporal = true", "is for Deployments"},
      {"name = 'web'\ncurrent = 'c'\nstate.label = 'a'", "`query` is required"},
      {"name = 'web'\ncurrent = 'c'\neach.labels.a = 'b'", "needs a workload's labels"},
      {web + "scale_down.max_defer = '1m'", R"(needs `during_rollout = "defer"`)"},
  };
  for (const auto& [keys, message] : cases) {
    EXPECT_THAT(problems_in(with_targets({keys})), HasSubstr(message)) << keys;
  }
  EXPECT_THAT(problems_in(with_targets({web}, "")), HasSubstr("needs [kubernetes]"));
  EXPECT_THAT(problems_in(with_targets({web}, "kubernetes.lease.name = 'a/b'")),
              HasSubstr("not a valid Kubernetes name"));
  EXPECT_THAT(problems_in(with_targets({web + "write = true", web + "write = true\nname = 'b'"})),
              HasSubstr("writes this workload too"));
}

TEST(WatchSettings, DefaultsMayHoldKeysForWatchedTargets) {
  const auto loaded =
      with_targets({"workloads.kind = 'statefulset'", "workload = 'Deployment/web'"},
                   "[kubernetes]\n[defaults]\nwrite = true\nstate.label = 'a'\neach.labels.a = 'b'");
  ASSERT_EQ(problems_in(loaded), "");
  EXPECT_TRUE(loaded->rules[0].as<rules::Fleet>()->policy.rollout);
  EXPECT_FALSE(loaded->rules[1].as<rules::NamedTarget>()->policy.rollout);
  EXPECT_EQ(loaded->rules[1].name()->name, "web");
}

TEST(WatchSpecs, AreAsNarrowAsAllTheRulesOfAKindAllow) {
  const auto of = [](std::initializer_list<std::string> targets) {
    const rules::Rules all = with_targets(targets).value().rules;
    std::vector<const rules::TargetPolicy*> policies;
    for (const rules::Rule& rule : all) {
      policies.push_back(&parts_of(rule).at(0).policy);
    }
    return kube::watch_specs_of(policies).at({"apps", "Deployment"});
  };
  const std::string fleet =
      "workloads = { kind = 'Deployment', selector = 'tier=web', namespaces = ['shop'] }\n";
  const kube::WatchSpecs one = of({fleet + "each.labels.q = 'queue'\nstate.annotation = 'state'"});
  EXPECT_EQ(one.workloads.name_space + ' ' + one.workloads.selector, "shop tier=web");
  EXPECT_THAT(one.workloads.labels, ElementsAre("queue", "tier"));
  EXPECT_THAT(one.workloads.annotations, ElementsAre("state"));
  EXPECT_FALSE(one.hpas);
  const kube::WatchSpecs wide = of({fleet, "workload = 'Deployment/web'\nwrite = true", fleet});
  EXPECT_EQ(wide.workloads.name_space + wide.workloads.selector, "");
  EXPECT_EQ(wide.hpas->name_space, "default");
}

}  // namespace
}  // namespace trimtab::test
