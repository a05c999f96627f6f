#include <gmock/gmock.h>

#include "test/support/scenario.h"

namespace trimtab::test {
namespace {

using testing::HasSubstr;

std::string pool(std::string_view keys = "saturation.engine = 'vllm'", std::string_view variant_keys = "") {
  return fmt::format(
      "[[pool]]\nname = 'model'\n{}\n[[pool.variant]]\nname = 'a'\nmax = 9\ncurrent = 'c'\n{}\n", keys,
      variant_keys);
}

config::Loaded load(const std::string& text) {
  return parse_text("prometheus.url = 'http://localhost'\n" + text);
}

TEST(PoolSettings, Problems) {
  const std::string vllm = "saturation.engine = 'vllm'\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {pool(""), "needs `saturation`, or at least one [[pool.signal]]"},
      {"[[pool]]\nname = 'model'\n" + vllm, "from 1 to 16 [[pool.variant]]"},
      {pool(vllm, "capacity = 0.3333"), "at most three decimals"},
      {pool(vllm, "capacity = 1e6\nschedule = [{ max = 9999 }]"), "can add up to more than"},
      {pool(vllm, "cost = -1"), "`cost` must be from 0"},
      {pool(vllm, "scale_down.window = '1m'"), "`scale_down` belongs to the [[pool]]"},
      {pool(vllm + "write = true"), "`write` belongs to each [[pool.variant]]"},
      {pool(vllm + "pending_timeout = '1m'"), "watched, or that has `ready`"},
      {pool(vllm + "activity = 'a'"), "a `min` of 0 for each variant"},
      {pool(vllm + "saturation.kv_limit = 80"), "0.8 means 80%"},
      {pool(vllm + "saturation.queue_limit = 2"),
       "`queue_spare` (3) must be at least 0 and below `queue_limit` (2)"},
      {pool(vllm + "saturation.variant_label = 'a) or (b'"), "not a valid Prometheus label name"},
      {pool(vllm + R"(saturation.selector = 'a="b"} or up{c="d"')"), "not a list of label matchers"},
      {pool(vllm + "saturation.selector = 'model=llama'"), "not a list of label matchers"},
      {pool(vllm + R"(saturation.selector = 'a="b\"')"), "not a list of label matchers"},
      {pool(vllm + "saturation.prefix = 'a{'"), "not the start of a metric's name"},
      {pool(vllm + "saturation.role = 'router'"), "`role` must be"},
      {pool(vllm + "priority = 1"), "`priority` needs a variant with `budget`"},
      {pool(vllm, "priority = 1"), "`priority` belongs to the [[pool]]"},
      {pool("signal = [{ name = 's', query = 's', per_replica = 1 }]", "startup = '1m'"),
       "needs a pool with `saturation`"},
      {pool() + pool(), "the pool default/model is already defined"},
      {pool(vllm + "at_least.of = 'a'"), "forms a cycle"},
      {pool(vllm + "at_least.of = 'web'") + web_target("at_least.of = 'default/model'"), "forms a cycle"},
      {web_target("at_least.of = 'decode'"), "no target or pool default/decode"},
      {web_target("at_least = { of = 'a/b/c', ratio = 1 }"), "neither NAME nor NAMESPACE/NAME"},
      {"export.compat = ['wva']\n[[record]]\nname = 'wva_desired_replicas'\nquery = 'a'",
       "reserved for `export.compat`"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(problems_in(load(text)), HasSubstr(message)) << text;
  }
  EXPECT_EQ(problems_in(load(pool(vllm + R"(saturation.selector = '{ a =~ "x,}\"", b!=`\`, }')"))), "");
}

TEST(PoolSettings, TheQueryTakesQuotedNamesAndFollowsTheScrapeInterval) {
  const auto loaded = load("prometheus.scrape_interval = '1m'\n" + pool(R"(saturation.engine = "vllm"
saturation.prefix = "vllm."
saturation.selector = '"k8s.namespace.name"="llm"'
saturation.variant_label = "k8s.deployment.name")"));
  ASSERT_EQ(problems_in(loaded), "");
  EXPECT_THAT(
      loaded->rules.at(0).policy()->signals.at(0).query.promql,
      HasSubstr(
          R"("k8s.deployment.name", engine, dp_rank) (max_over_time({__name__="vllm.kv_cache_usage_perc","k8s.namespace.name"="llm"}[4m]))"));
}

TEST(PoolSettings, DefaultsInReplicasGoToTheVariantsAndShapingToThePool) {
  const auto loaded = load(
      "[defaults]\nnamespace = 'llm'\nmin = 2\nscale_up.replicas = 3\nsignal = [{ name = 's', query = 's', "
      "per_replica = 1 }]\n" +
      pool("saturation.engine = 'sglang'", "capacity = 1.5"));
  ASSERT_EQ(problems_in(loaded), "");
  const rules::ScalingPolicy& own = *loaded->rules.at(0).policy();
  const rules::Variant& variant = loaded->rules.at(0).as<rules::Pool>()->variants.at(0);
  EXPECT_EQ(variant.target.path(), "llm/a");
  EXPECT_EQ(std::pair(own.bounds.base.min, variant.policy.bounds.base.min), std::pair(1, 2));
  EXPECT_EQ(own.in_units(own.scale_up.limit.policies.at(0).amount), 3);
  EXPECT_EQ(own.signals.size(), 1);
}

}  // namespace
}  // namespace trimtab::test
