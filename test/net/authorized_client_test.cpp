#include "net/credentials/authorized_client.h"

#include <map>

#include <gmock/gmock.h>

#include "core/io/log.h"
#include "net/credentials/token_reply.h"
#include "test/support/simulated_loop.h"
#include "test/support/temporary_folder.h"

namespace trimtab::net {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class Authorized : public testing::Test {
 protected:
  Authorized() {
    log::configure({log::Level::error});
    use(GoogleIam());
  }
  ~Authorized() override { log::configure({}); }

  Environment environment() {
    return [this](const char* name) { return variables[name]; };
  }

  void use(const Issuer& issuer) {
    client.emplace(loop, http, Access{.authentication = issuer}, "prometheus", environment());
  }

  void send() {
    transfers.push_back(client->send({.url = "http://prometheus"}, [this](const TransferResult& result) {
      heard.push_back(result ? std::to_string(result->status) : result.error().message);
    }));
    loop.advance();
  }

  void issue(const std::string& token) {
    loop.request("/token").answer(fmt::format(R"({{"access_token":"{}","expires_in":3600}})", token));
  }

  /// Answers the one request to the server, and gives its credentials.
  std::string answer(int status = 200) {
    const test::SimulatedRequest request = loop.request("prometheus");
    std::string authorization = request->headers.back();
    request.answer(status, "");
    return authorization;
  }

  void start_with(const std::string& token) {
    send();
    issue(token);
    answer();
    heard.clear();
  }

  std::string trouble_with(const Issuer& issuer) {
    const auto checked = check_access({.authentication = issuer}, environment());
    return checked ? "" : checked.error().message;
  }

  test::SimulatedLoop loop;
  test::TemporaryFolder folder;
  std::map<std::string, std::string> variables{{"GCE_METADATA_HOST", "node"}, {"AWS_REGION", "cn-north-1"}};
  HttpClient http{loop};
  std::optional<AuthorizedClient> client;
  std::vector<HttpClient::Transfer> transfers;
  /// Each status, or failure.
  std::vector<std::string> heard;
};

TEST_F(Authorized, OneTokenIsAskedForAllRequests) {
  send();
  send();
  EXPECT_THAT(loop.requests(), SizeIs(1));
  issue("first");
  ASSERT_THAT(loop.requests("prometheus"), SizeIs(2));
  EXPECT_THAT(loop.requests()[1]->headers, ElementsAre("Authorization: Bearer first"));
}

TEST_F(Authorized, ATokenIsRenewedHalfwayAndNoRequestWaitsForThat) {
  start_with("first");
  loop.advance(30min - 1ms);
  send();
  answer();
  EXPECT_THAT(loop.requests(), IsEmpty());
  loop.advance(1ms);
  send();
  EXPECT_EQ(answer(), "Authorization: Bearer first");
  issue("second");
  send();
  EXPECT_EQ(answer(), "Authorization: Bearer second");
}

TEST_F(Authorized, AFailedRenewalKeepsTheTokenAndBacksOffUntilThatExpires) {
  start_with("first");
  loop.advance(30min);
  int calls = 0;
  for (int second = 0; second < 30 * 60 - 10; ++second, loop.advance(1s)) {
    send();
    for (const test::SimulatedRequest& call : loop.requests("/token")) {
      call.fail();
      ++calls;
    }
    answer();
  }
  EXPECT_THAT(heard, Each("200"));
  EXPECT_GT(calls, 30 * 60 / 11);
  EXPECT_LT(calls, 30 * 60 / 4);

  loop.advance(10s);
  send();
  loop.request("/token").answer(400, R"({"error":"invalid_grant","error_description":"No.\r\nTrace ID: 1"})");
  EXPECT_EQ(heard.back(), "google_iam: the token service node: HTTP 400: invalid_grant: No.");
}

TEST_F(Authorized, ARefusedTokenIsReplacedOnceForAllAndEachRequestIsSentOnceMore) {
  start_with("first");
  loop.advance(1min);
  send();
  send();
  for (const test::SimulatedRequest& request : loop.requests()) {
    request.answer(401, "");
  }
  issue("second");
  const auto again = loop.requests();
  ASSERT_THAT(again, SizeIs(2));
  EXPECT_THAT(again[0]->headers, ElementsAre("Authorization: Bearer second"));
  again[0].answer(200, "");
  again[1].answer(401, "");
  EXPECT_THAT(heard, ElementsAre("200", "401"));
  EXPECT_THAT(loop.requests(), IsEmpty());
}

TEST_F(Authorized, ATokenThatWasJustIssuedIsNotAskedForAgain) {
  send();
  issue("first");
  answer(401);
  EXPECT_THAT(heard, ElementsAre("401"));
  EXPECT_THAT(loop.requests(), IsEmpty());
}

TEST_F(Authorized, AStrayRefusalDoesNotCostTheTokenWhileItsServiceIsDown) {
  start_with("first");
  loop.advance(1min);
  send();
  answer(401);
  loop.request("/token").fail();
  send();
  EXPECT_EQ(answer(), "Authorization: Bearer first");
  EXPECT_THAT(heard, ElementsAre("google_iam: the token service node: Couldn't connect to server", "200"));
}

TEST_F(Authorized, AServiceThatHangsIsNamedAtTheRequestsTimeout) {
  transfers.push_back(
      client->send({.url = "http://prometheus", .timeout = 2s},
                   [this](const TransferResult& result) { heard.push_back(result.error().message); }));
  loop.advance(2s);
  EXPECT_THAT(heard, ElementsAre("google_iam: the token service node has not answered in time"));
}

TEST_F(Authorized, AwsKeysComeFromTheEnvironmentOrAProfileAndNeverFromTheNode) {
  EXPECT_THAT(trouble_with(SigV4()), HasSubstr("there are no AWS credentials"));
  variables["AWS_ACCESS_KEY_ID"] = "FROMVARIABLE";
  EXPECT_THAT(trouble_with(SigV4()), HasSubstr("AWS_SECRET_ACCESS_KEY is missing"));
  variables["AWS_SECRET_ACCESS_KEY"] = "secret";
  variables["AWS_SESSION_TOKEN"] = "session";
  use(SigV4());
  send();
  EXPECT_THAT(loop.request()->headers, Contains("X-Amz-Security-Token: session"));
  EXPECT_THAT(answer(), HasSubstr("Credential=FROMVARIABLE/20260102/cn-north-1/aps/"));

  variables["AWS_SHARED_CREDENTIALS_FILE"] = folder.write(
      "credentials",
      "\xef\xbb\xbf# mine\r\n[a.b]\r\naws_access_key_id = FROMFILE\r\naws_secret_access_key=x=\r\n");
  EXPECT_THAT(trouble_with(SigV4{.profile = "a"}), HasSubstr(R"(there is no profile "a")"));
  use(SigV4{.profile = "a.b", .role_arn = "arn:aws-cn:iam::1:role/top"});
  send();
  EXPECT_EQ(loop.request()->url, "https://sts.cn-north-1.amazonaws.com.cn/");
  EXPECT_THAT(loop.request()->headers.back(), HasSubstr("Credential=FROMFILE/20260102/cn-north-1/sts/"));
}

TEST(TokenReply, LifetimesAsServicesSpellThem) {
  const auto lifetime = [](const std::string& more) {
    return read_oauth_reply({200, "", R"({"access_token":"a")" + more + "}"}, {})
        .map([](const Issued& issued) { return issued.expires->time_since_epoch(); })
        .value_or(-1ms);
  };
  EXPECT_EQ(lifetime(R"(,"expires_in":"599")"), 599s);
  EXPECT_EQ(lifetime(R"(,"expires_in":59.5)"), 59500ms);
  EXPECT_EQ(lifetime(""), 1h);
  EXPECT_EQ(lifetime(R"(,"expires_in":0)"), 1h);
  EXPECT_EQ(lifetime(R"(,"expires_in":1e300)"), 24h);
  EXPECT_EQ(lifetime(R"(,"expires_in":-5)"), -1ms);
  EXPECT_EQ(lifetime(R"(,"expires_in":"nan")"), -1ms);
}

TEST(TokenReply, WhatCouldNotStandInAHeaderIsRefused) {
  EXPECT_FALSE(read_oauth_reply({200, "", R"({"access_token":"a\r\nX-Admin: 1"})"}, {}));
  EXPECT_FALSE(read_oauth_reply({200, "text/html", "<html>Sign in</html>"}, {}));
  EXPECT_FALSE(read_container_reply(
      {200, "",
       R"({"AccessKeyId":"a","SecretAccessKey":"b","Token":"c\nd","Expiration":"2026-01-02T12:00:00Z"})"},
      "eu-west-1"));
  EXPECT_FALSE(read_sts_reply({200, "", "<a><b><Credentials/></b></a>"}, "eu-west-1"));
}

TEST(Proxy, VariablesAreReadAsGoReadsThem) {
  std::map<std::string, std::string> variables{{"HTTPS_PROXY", "socks5://me:pass@a:1080"},
                                               {"http_proxy", "b:3128"},
                                               {"no_proxy", "*.svc, 10.0.0.0/8"}};
  const Environment environment = [&](const char* name) { return variables[name]; };
  EXPECT_EQ(proxy_of(environment).value(),
            (Proxy{"http://b:3128", "socks5h://me:pass@a:1080", ".svc,10.0.0.0/8"}));
  variables["HTTPS_PROXY"] = "ftp://me:pass@a";
  EXPECT_EQ(proxy_of(environment).error().message,
            "HTTPS_PROXY: a proxy's URL must start with http://, https:// or socks5://");
}

}  // namespace
}  // namespace trimtab::net
