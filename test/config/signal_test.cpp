#include <map>
#include <string_view>

#include <gmock/gmock.h>

#include "test/support/scenario.h"

namespace trimtab::config {
namespace {

using testing::HasSubstr;

Loaded with_signal(std::string_view keys, std::string_view top = "[kubernetes]",
                   std::string_view identity = "workload = 'Deployment/web'") {
  return test::parse_text(fmt::format(
      "prometheus.url = 'http://localhost'\n{}\n[[target]]\n{}\nmax = 9\nsignal = [{{ name = 'it', {} }}]",
      top, identity, keys));
}

TEST(SignalKeys, WhatContradictsOrHasNoEffectIsRefused) {
  for (const auto& [keys, message] : std::map<std::string_view, std::string_view>{
           {"resource = 'cpu'", "`per_replica` is required, or else `utilization`"},
           {"resource = 'cpu', utilization = 70", "0.7 means 70%"},
           {"resource = 'cpu', utilization = 0.7, query = 'a'", "`query` needs a signal without `resource`"},
           {"query = 'a', utilization = 0.7", "`utilization` needs `resource`"},
           {"query = 'a', per_replica = 1, completed = 'b'",
            "a signal has `per_replica` or `completed`, not both"},
           {"query = 'a', per_replica = 1, drain = '1m'", "`drain` needs `completed`"},
           {"query = 'a', per_replica = 1, max_growth = 2", "`max_growth` needs `setpoint`"},
           {"query = 'a', setpoint = 1, reporting = 'b'", "`reporting` needs `per_replica`"},
           {"query = 'a', per_replica = 1, per_pod = true, reporting = 'b'",
            "`reporting` is for a signal with one series"},
           {"query = 'a', per_replica = 1, each = { pod = 'pod', name = 'app' }",
            "`each.pod` takes the place of"}}) {
    EXPECT_THAT(test::problems_in(with_signal(keys)), HasSubstr(message)) << keys;
  }
}

TEST(SignalKeys, AResourceNeedsPodsThatCanBeWatched) {
  constexpr std::string_view cpu = "resource = 'cpu', utilization = 0.7";
  EXPECT_THAT(test::problems_in(with_signal(cpu, "kubernetes.pods = false")),
              HasSubstr("`kubernetes.pods = false` forbids"));
  EXPECT_THAT(test::problems_in(with_signal(cpu, "", "name = 'web'\ncurrent = 'c'")),
              HasSubstr("needs a workload's pods"));
}

TEST(SignalKeys, TheQueriesThatTrimtabWritesFollowTheSource) {
  const Settings settings =
      with_signal(
          "resource = 'cpu', utilization = 0.7",
          "prometheus.selector = 'cluster=\"prod\"'\nprometheus.scrape_interval = '30s'\n[kubernetes]")
          .value();
  const rules::TargetPolicy& policy = settings.rules.front().as<rules::NamedTarget>()->policy;
  EXPECT_EQ(
      policy.signals.front().query.promql,
      R"(max by (namespace, pod, container) (rate(container_cpu_usage_seconds_total{container!="",container!="POD",cluster="prod"}[2m])))");
  EXPECT_THAT(policy.watch()->recorded.promql, HasSubstr(R"(trimtab_current_replicas{cluster="prod"})"));
}

TEST(SignalKeys, AnUnclosedBracketOrQuoteIsNamed) {
  const auto broken = [](std::string_view promql) {
    const Problems problems =
        with_signal(fmt::format("per_replica = 1, query = '''{}'''", promql)).value().broken_queries;
    return problems.empty() ? "" : problems.begin()->text();
  };
  EXPECT_EQ(broken("sum(rate(a[1m])"), "a.toml:6:51: `query`: the ( is never closed");
  EXPECT_THAT(broken("sum(\n  a{job=\"x}\n)"), HasSubstr("the \" is never closed, in line 2 of the query"));
  EXPECT_THAT(broken("a)"), HasSubstr("the ) closes nothing"));
  EXPECT_EQ(broken("a{path=\"(\\\"\"} # (it"), "");
}

}  // namespace
}  // namespace trimtab::config
