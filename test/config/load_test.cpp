#include <gmock/gmock.h>

#include "test/support/scenario.h"

namespace trimtab::config {
namespace {

using namespace std::chrono_literals;
using test::fleet;
using test::parse_text;
using test::web_target;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* url = "prometheus.url = 'http://localhost:9090/'\n";

std::vector<std::string> problems(const Loaded& loaded) {
  std::vector<std::string> texts;
  for (const Problem& problem : loaded ? Problems{} : loaded.error()) {
    texts.push_back(problem.text());
  }
  return texts;
}

TEST(Config, Defaults) {
  const Settings settings = parse_text(url + web_target()).value();
  EXPECT_EQ(settings.interval, 15s);
  EXPECT_EQ(settings.listen.text(), "127.0.0.1:9789");
  EXPECT_THAT(settings.sources.at("").urls, ElementsAre("http://localhost:9090"));
  EXPECT_EQ(settings.sources.at("").timeout, 10s);
  EXPECT_FALSE(settings.external_metrics);
  EXPECT_EQ(parse_text(std::string(url) + "interval = '2s'")->sources.at("").timeout, 2s);
}

TEST(Config, GivesEveryProblemAtOnceWithItsPlace) {
  EXPECT_THAT(problems(parse_text(R"(interval = 15
[prometheus]
uri = "http://x"
[[target]]
name = "web"
max = 2.0
current = "c"
scale_down = { windw = "1m" }
[[target.signal]]
name = "s"
query = "q"
per_replica = true
)")),
              ElementsAre(R"(a.toml:1:12: `interval` must be a duration in quotes, such as "15s", not 15)",
                          "a.toml:2:1: `prometheus.url` is required",
                          "a.toml:3:1: unknown key `uri`; the nearest valid key is `url`",
                          "a.toml:6:7: `max` must be a whole number from 0 to 1000000, not 2.0",
                          "a.toml:8:16: unknown key `windw`; the nearest valid key is `window`",
                          "a.toml:12:15: `per_replica` must be a finite number, not true"));
}

TEST(Config, NamesTheCause) {
  const std::string signal = "[[target.signal]]\nquery = 'q'\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"interval = '5ms'", "at least 10ms"},
      {"interval = '5 s'", "is not a duration"},
      {"interval = '5s'\nprometheus.timeout = '6s'", "longer than `interval`"},
      {"log.level = 'loud'", R"(one of "debug", "info")"},
      {"log = 'debug'", "must be a table"},
      {"server.listen = 'localhost'", "not an address and port"},
      {"server.listen = '127.0.0.1:70000'", "not an address and port"},
      {"server.listen = 'example.com:80'", "not an IP address"},
      {"[external_metrics]", "needs [kubernetes]"},
      {"[kubernetes]\n[external_metrics]\nlisten = ':9789'", "same port as `server.listen`"},
      {"[target]\nname = 'web'", "double brackets"},
      {"[[target]]\nmax = 1", "needs a `name`, or `each`"},
      {"[[target]]\nname = 'a/b'", "no slash"},
      {"[[target]]\nname = ''", "must not be empty"},
      {"[[target]]\nname = 'web'", "at least one [[target.signal]]"},
      {"[defaults]\nname = 'web'", "cannot be a default"},
      {"[defaults]\nmax = 'many'\n" + web_target(), "`max` must be a whole number"},
      {"a = [", "a.toml:2:"},
      {std::string(20000, 'a'), "a.toml:2:1: the line is longer than"},
      {web_target("min = 60"), "`min` (60) is above `max` (50)"},
      {web_target("scale_down.tolerance = 10"), "0.1 means 10%"},
      {web_target("scale_down.tolerance = nan"), "a finite number, not NaN"},
      {web_target("labels.target = 'x'"), "reserved"},
      {web_target("labels.a-b = 'x'"), "not a valid Prometheus label name"},
      {web_target("workload = 'web'"), "not of the form"},
      {web_target("workload = 'Widget/web'"), "needs its API group"},
      {web_target("forget_after = '1m'"), "is for a fleet"},
      {web_target() + web_target(), "default/web is already defined at a.toml:2"},
      {web_target() + "valid = [2, 1]", "the lower first"},
      {web_target() + signal + "name = 'load'", "another signal or guard named"},
      {web_target() + signal + "name = 'current'", "is reserved for"},
      {web_target() + signal + "per_replica = 0", "must be above 0"},
      {fleet("workload = 'Deployment/web'"), "needs a target with a `name`"},
      {fleet("each.namespace = 'ns'\nnamespace = 'shop'"), "contradicts"},
      {web_target() + "setpoint = 1", "not both"},
      {web_target() + signal + "name = 'p'\nsetpoint = 1", "`ready` is required"},
      {web_target() + "jump = 1", "must be above 1"},
      {web_target() + "jump = false\nconfirm = '1m'", "`confirm` needs the jump check"},
      {web_target() + "max_age = '1m'", "`max_age` needs `timestamp`"},
      {web_target() + "pods_per_replica = 2", "needs `per_pod = true`"},
      {web_target() + "per_pod = true\nreduce = 'max'", "`reduce` needs a signal without `per_pod`"},
      {web_target() + "on_empty = -1", "outside `valid`"},
      {web_target() + "on_empty = 0\noptional = true", "contradicts `on_empty`"},
      {web_target() + "source = 'other'", "there is no [source.other]"},
      {web_target() + "fallback = { value = 1, query = 'q' }", "goes with no other key"},
      {"source.b = { url = ['http://a', 'b'] }", "must start with http://"},
      {"source.b = { url = 'http://a', tls.ca_file = 'a' }", "needs a URL that starts with https://"},
      {"source.b = { url = 'https://a', tls.cert_file = 'a' }", "go together"},
      {"source.b = { url = 'http://a', headers.'a b' = 'c' }", "not a header that can be set"},
      {R"(source.b = { url = 'http://a', headers.a = "b\r\nc: d" })", "one line of text"},
      {"source.b = { url = 'http://a', params.query = 'up' }", "is set by Trimtab, and cannot be configured"},
      {"source.b = { url = 'http://a', basic_auth = { username = 'a', password = 'b' } }",
       "nearest valid key is `password_file`"},
      {"source.b = { url = 'http://a', bearer_token_file = 'a', headers.authorization = 'b' }",
       "contradicts"},
      {"source.b = { url = 'http://a', sigv4 = {}, azuread = {} }",
       "`azuread` needs a server without `sigv4`"},
      {"source.b = { url = 'http://a', sigv4 = {}, headers.X-Amz-Date = 'a' }", "contradicts `sigv4`"},
      {"source.b = { url = 'http://a', sigv4.region = 'eu.example.com/' }", "is not a region"},
      {"source.b = { url = 'http://a', sigv4.secret_key = 'a' }", "nearest valid key is `secret_key_file`"},
      {"source.b = { url = 'http://a', sigv4.external_id = 'a' }", "`external_id` needs `role_arn`"},
      {"source.b = { url = 'http://a', azuread.oauth.client_id = 'a' }", "`client_secret_file` is required"},
      {"source.b = { url = 'http://a', oauth2.client_id = 'a' }", "`token_url` is required"},
      {"source.b = { url = 'http://a', proxy_url = 'http://me:secret@b' }", "put it in HTTPS_PROXY"},
      {"source.b = { url = 'http://a', no_proxy = 'a' }", "`no_proxy` needs `proxy_url`"},
      {"remote_write = [{}]", "`url` is required"},
      {"remote_write = [{ url = 'http://a', labels.target = 'b' }]", "not a label that can be added"},
      {"remote_write = [{ url = 'http://a', headers.Content-Encoding = 'b' }]",
       "not a header that can be set"},
      {"remote_write = [{ url = 'http://a' }, { url = 'http://a' }]", "would be sent twice"},
      {"[source.other]", "`source.other.url` is required"},
      {web_target("guard = [{ name = 'g', query = 'q' }]"), "needs `above` or `below`"},
      {web_target("guard = [{ name = 'g', query = 'q', above = 1, below = 2 }]"), "every value"},
      {web_target("breaker.on = ['nan', 'stael']"), R"(not the string "stael")"},
      {web_target("breaker.action = 'fallback'"), "`replicas` is required"},
      {web_target("breaker.url = 'http://localhost'"), R"(`url` needs `action = "webhook"`)"},
      {web_target("breaker = { action = 'webhook', url = 'file:///a' }"), "must start with http://"},
      {web_target("scale_down.percent = 101"), "from 0 to 100"},
      {web_target("scale_down.max_defer = '1m'"), "needs `rollout`"},
      {web_target("activity = 'q'"), "needs a `min` of 0"},
      {web_target("when.current.min = 2"), "needs `state`"},
      {web_target("state.query = 'q'"), "`label` is required"},
      {web_target("state = { query = 'q', label = 'l' }\nwhen = { a.min = 1, A.min = 2 }"), "the same state"},
      {web_target("schedule = [{ from = '08:00' }]"), "`min` or `max` is required"},
      {web_target("schedule = [{ min = 2, from = '8am' }]"), "is not a time from"},
      {web_target("schedule = [{ min = 2, to = '24:01' }]"), "is not a time from"},
      {web_target("schedule = [{ min = 2, from = '08:00', to = '08:00' }]"), "the same as `from`"},
      {web_target("schedule = [{ min = 2, days = [] }]"), "must not be empty"},
      {web_target("schedule = [{ min = 2, timezone = 'Europe/Olso' }]"), "is not a time zone"},
      {web_target("schedule = [{ min = 2, timezone = '../zoneinfo/UTC' }]"), "is not a time zone"},
      {"record = [{ name = 'a-b', query = 'q' }]", "is not a metric name"},
      {"record = [{ name = 'trimtab_targets', query = 'q' }]", "Trimtab's own series"},
      {"record = [{ name = 'a', query = 'q' }, { name = 'A', query = 'q' }]", "already defined"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(problems(parse_text(url + text)), Contains(HasSubstr(cause))) << text.substr(0, 200);
  }
}

TEST(Config, NeverRepeatsAPassword) {
  EXPECT_THAT(problems(parse_text("prometheus.url = 'http://me:secret@localhost'")),
              ElementsAre("a.toml:1:18: `url`: the URL must not hold a user name or a password"));
}

TEST(Config, DefaultTablesMergeArraysReplaceAndFalseUnsets) {
  const Settings settings = parse_text(url + std::string(R"(
[defaults]
min = 2
current = { query = "c", valid = [1, 99] }
scale_down = { window = "1m", tolerance = 0 }
labels = { team = "a", tier = "web" }
signal = [{ name = "one", query = "q", per_replica = 1 }, { name = "two", query = "q", per_replica = 2 }]
[[target]]
name = "plain"
max = 5
[[target]]
name = "own"
max = 5
min = false
current.query = "d"
scale_down.window = "2m"
labels = { tier = false, zone = "z" }
signal = [{ name = "three", query = "q", per_replica = 3 }]
)"))
                                .value();
  const rules::TargetPolicy& plain = parts_of(settings.rules.at(0)).at(0).policy;
  const rules::TargetPolicy& own = parts_of(settings.rules.at(1)).at(0).policy;
  EXPECT_EQ(plain.bounds.base.min, 2);
  EXPECT_EQ(plain.signals.size(), 2);
  EXPECT_EQ(own.bounds.base.min, 1);
  EXPECT_EQ(std::get<rules::Query>(own.current).promql, "d");
  EXPECT_EQ(std::get<rules::Query>(own.current).screen.highest, 99);
  EXPECT_EQ(own.scale_down.window, 2min);
  EXPECT_EQ(own.scale_down.tolerance, 0);
  EXPECT_EQ(own.labels, (Labels{{"team", "a"}, {"zone", "z"}}));
  EXPECT_EQ(own.signals.size(), 1);
}

TEST(Config, AMistakeInTheDefaultsIsReportedOnce) {
  EXPECT_EQ(problems(parse_text(url + ("defaults.setle = '1m'\n" + web_target()) + fleet())).size(), 1);
}

TEST(Config, FilesAddUpAndPathsStartAtTheirFile) {
  std::vector<SourceFile> files{{"etc/a.toml", url + web_target()},
                                {"etc/b/b.toml", "prometheus.timeout = '3s'\ndefaults.min = 2\n" + fleet()},
                                {"etc/c/c.toml", R"(kubernetes.kubeconfig = "/kubeconfig"
external_metrics = { listen = "[::1]:1", cert_file = "tls.crt", key_file = "../tls.key" })"}};
  const Settings settings = parse(files, "etc").value();
  EXPECT_EQ(settings.sources.at("").timeout, 3s);
  EXPECT_EQ(settings.rules.size(), 2);
  EXPECT_EQ(settings.rules[0].policy()->bounds.base.min, 2);
  EXPECT_EQ(settings.external_metrics->cert_file, "etc/c/tls.crt");
  EXPECT_EQ(settings.external_metrics->cluster.kubeconfig, "/kubeconfig");

  files.push_back({"etc/d.toml", url});
  EXPECT_THAT(problems(parse(files, "etc")),
              ElementsAre("etc/d.toml:1:18: `url` is already set at etc/a.toml:1"));
}

TEST(Config, AFileSavedOnWindowsReadsTheSame) {
  std::string crlf;
  for (const char letter : url + web_target()) {
    crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
  }
  std::string little_endian = "\xff\xfe";
  std::string big_endian = "\xfe\xff";
  for (const char letter : crlf) {
    little_endian += {letter, '\0'};
    big_endian += {'\0', letter};
  }
  for (const std::string& text : {crlf, "\xef\xbb\xbf" + crlf, little_endian, big_endian}) {
    EXPECT_EQ(parse_text(text).value().rules.at(0).name()->name, "web");
  }
}

}  // namespace
}  // namespace trimtab::config
