#include <gmock/gmock.h>
#include <yaml-cpp/yaml.h>

#include "config/load.h"
#include "core/number.h"
#include "test/support/scenario.h"

namespace trimtab::config {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

Value::Content scalar_of(const std::string& text) {
  if (const auto whole = parse_number<std::int64_t>(text)) {
    return *whole;
  }
  if (const auto number = parse_number<double>(text)) {
    return *number;
  }
  if (text == "true" || text == "false") {
    return text == "true";
  }
  return text;
}

Value value_of(const YAML::Node& node, const Place& place) {
  if (node.IsMap()) {
    std::vector<Member> members;
    for (const auto& pair : node) {
      const Place field = place.field(pair.first.Scalar());
      members.push_back({pair.first.Scalar(), field, value_of(pair.second, field)});
    }
    return {Table(std::move(members)), place};
  }
  if (node.IsSequence()) {
    Array elements;
    for (const auto& element : node) {
      elements.push_back(value_of(element, place.element(elements.size())));
    }
    return {std::move(elements), place};
  }
  return {node.IsNull() ? Unsupported{"null"} : scalar_of(node.Scalar()), place};
}

Loaded check_yaml(const std::string& text) {
  const Place spec = Place("shop/web").field("spec");
  const Value document = value_of(YAML::Load(text), spec);
  return check({document.as<Table>(), 1}, spec);
}

std::vector<std::string> lines_of(const Loaded& loaded) {
  std::vector<std::string> lines;
  for (const Problem& problem : loaded ? Problems{} : loaded.error()) {
    lines.push_back(problem.text());
  }
  return lines;
}

TEST(Document, YamlGivesTheSettingsThatTomlDoes) {
  const Loaded toml = test::parse_text(R"(interval = "5s"
log.level = "warn"
kubernetes.lease.name = "one"
[prometheus]
url = ["http://a/", "http://b"]
headers = { Z = "last", A = 1 }
[defaults]
max = 9
labels.team = "x"
rollout = "r"
[[target]]
name = "web"
current = "c"
rollout = false
[[target.signal]]
name = "load"
query = "q"
per_replica = 2.5
valid = [0, 1e3]
)");
  const Loaded yaml = check_yaml(R"(
interval: 5s
log: {level: warn}
kubernetes: {lease: {name: one}}
prometheus:
  url: ["http://a/", "http://b"]
  headers: {Z: last, A: 1}
defaults: {max: 9, labels: {team: x}, rollout: r}
target:
  - name: web
    current: c
    rollout: false
    signal:
      - {name: load, query: q, per_replica: 2.5, valid: [0, 1e3]}
)");
  ASSERT_THAT(lines_of(toml), ElementsAre());
  ASSERT_THAT(lines_of(yaml), ElementsAre());
  EXPECT_EQ(yaml->interval, toml->interval);
  EXPECT_EQ(yaml->log.level, log::Level::warn);
  EXPECT_EQ(yaml->lease, toml->lease);
  EXPECT_EQ(yaml->sources.at("").urls, toml->sources.at("").urls);
  EXPECT_EQ(yaml->sources.at("").access.headers, toml->sources.at("").access.headers);
  const rules::Rule& rule = yaml->rules.at(0);
  EXPECT_EQ(rule.origin, "shop/web: spec.target[0]");
  EXPECT_TRUE(*rule.kind == *toml->rules.at(0).kind);
  EXPECT_EQ(rule.policy()->labels, (Labels{{"team", "x"}}));
  EXPECT_EQ(rule.policy()->signals.at(0).goal, 2.5);
}

TEST(Document, AnObjectsProblemsAreNamedByTheirFields) {
  EXPECT_THAT(
      lines_of(check_yaml(R"(
interval: null
target:
  - name: web
    max: 2.0
    current: c
    scale_down: {windw: 1m}
    signal: [{name: s, query: q, per_replica: true}]
  - name: web
    current: c
    signal: [{name: s, query: q, per_replica: 1}]
)")),
      ElementsAre(
          "shop/web: spec: `prometheus.url` is required",
          R"(shop/web: spec.interval: `interval` must be a duration in quotes, such as "15s", not null)",
          "shop/web: spec.target[0].max: `max` must be a whole number from 0 to 1000000, not 2.0",
          "shop/web: spec.target[0].scale_down.windw: unknown key `windw`; the nearest valid key is `window`",
          "shop/web: spec.target[0].signal[0].per_replica: `per_replica` must be a finite number, not true",
          "shop/web: spec.target[1]: `max` is required",
          "shop/web: spec.target[1].name: the target default/web is already defined at shop/web: "
          "spec.target[0]"));
}

TEST(Document, AnObjectsNameIsNoFolder) {
  const Loaded loaded = check_yaml("prometheus: {url: 'http://a', bearer_token_file: token}");
  EXPECT_EQ(std::get<net::BearerTokenFile>(loaded.value().sources.at("").access.authentication).path,
            "token");
}

TEST(Document, ADateIsOfNoKeysType) {
  EXPECT_THAT(lines_of(test::parse_text("prometheus.url = 'http://a'\nlog.level = 2026-01-02")),
              ElementsAre(testing::EndsWith(", not a date or time")));
}

TEST(Document, AVeryDeepKeyIsRefusedByItsFirstPart) {
  std::string key = "a";
  for (int level = 0; level < 2000; ++level) {
    key += ".a";
  }
  EXPECT_THAT(lines_of(test::parse_text("prometheus.url = 'http://a'\n" + key + " = 1")),
              ElementsAre(StartsWith("a.toml:2:1: unknown key `a`")));
}

}  // namespace
}  // namespace trimtab::config
