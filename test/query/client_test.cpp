#include "query/client.h"

#include <gmock/gmock.h>

#include "test/support/prometheus_replies.h"
#include "test/support/simulated_loop.h"
#include "test/support/temporary_folder.h"

namespace trimtab::query {
namespace {

using namespace std::chrono_literals;
using test::vector_reply;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class QueryClient : public testing::Test {
 protected:
  /// The timeout is 9 s, so with three URLs each has 3 s to itself.
  void ask(std::vector<std::string> urls = {"http://first", "http://second", "http://third"}) {
    client.configure({{"", {.urls = std::move(urls), .timeout = 9s}}});
    ask_again();
  }

  void ask_again() {
    call = client.instant({"", "load"}, loop.now(), [this](const Reply& reply) {
      heard.push_back(reply ? fmt::format("{}", (*reply)[0].value) : reply.error().detail);
      if (drops_call_when_answered) {
        call.reset();
      }
    });
  }

  void answer_with_date(Duration offset) {
    loop.request().answer({200, "application/json", vector_reply(1), {}, loop.wall_now() + offset});
  }

  test::SimulatedLoop loop;
  int failovers = 0;
  Client client{loop, [this] { ++failovers; }};
  Client::Call call;
  bool drops_call_when_answered = false;
  /// Each value, or fault.
  std::vector<std::string> heard;
};

TEST_F(QueryClient, TakesAnAnswerJustBeforeTheTimeout) {
  ask({"http://only"});
  EXPECT_EQ(loop.request()->url, "http://only/api/v1/query");
  EXPECT_EQ(loop.request()->body, "query=load&time=1767355200.000&timeout=9.000");
  loop.advance(9s - 1ms);
  loop.request().answer(vector_reply(7));
  loop.advance(1min);
  EXPECT_THAT(heard, ElementsAre("7"));
}

TEST_F(QueryClient, TimesOutOnceAndIgnoresALateAnswer) {
  ask({"http://only"});
  const auto request = loop.request();
  loop.advance(9s);
  EXPECT_THAT(heard, ElementsAre(HasSubstr("no complete response within 9s")));
  request.answer(vector_reply(7));
  EXPECT_EQ(heard.size(), 1);
}

TEST_F(QueryClient, AsksTheNextUrlWhenTheLastHasHadItsPartOfTheTimeout) {
  ask();
  loop.advance(3s - 1ms);
  EXPECT_EQ(loop.requests().size(), 1);
  loop.advance(1ms);
  EXPECT_EQ(loop.requests().size(), 2);
  loop.request("second").answer(vector_reply(2));
  EXPECT_THAT(heard, ElementsAre("2"));
  EXPECT_EQ(failovers, 1);
  EXPECT_THAT(loop.requests(), IsEmpty());
  loop.advance(1min);
  EXPECT_EQ(loop.sent().size(), 2);
}

TEST_F(QueryClient, AsksTheNextUrlAtOnceAfterAFailure) {
  ask();
  loop.advance(1s);
  loop.request("first").fail();
  EXPECT_EQ(loop.request("second")->timeout, 8s);
  loop.request("second").answer(503, test::error_reply("unavailable", "TSDB not ready"));
  loop.request("third").answer(vector_reply(3));
  EXPECT_THAT(heard, ElementsAre("3"));
}

TEST_F(QueryClient, TakesALateAnswerOfTheFirstUrlAndCancelsTheOthers) {
  ask();
  loop.advance(9s - 1ms);
  const auto third = loop.request("third");
  loop.request("first").answer(vector_reply(1));
  EXPECT_THAT(loop.requests(), IsEmpty());
  third.answer(vector_reply(3));
  EXPECT_THAT(heard, ElementsAre("1"));
  EXPECT_EQ(failovers, 0);
}

TEST_F(QueryClient, ALateFailureOfTheFirstUrlDoesNotCutTheSecondsTimeShort) {
  ask();
  loop.advance(4s);
  loop.request("first").fail();
  loop.advance(2s - 1ms);
  EXPECT_THAT(loop.requests("third"), IsEmpty());
  loop.advance(1ms);
  EXPECT_EQ(loop.requests("third").size(), 1);
}

TEST_F(QueryClient, AllUrlsTogetherHaveOneTimeout) {
  ask();
  loop.advance(9s - 1ms);
  EXPECT_EQ(loop.requests().size(), 3);
  EXPECT_THAT(heard, IsEmpty());
  loop.advance(1ms);
  EXPECT_THAT(heard,
              ElementsAre(testing::ContainsRegex("within 9s; URL 2: .*within 6s; URL 3: .*within 3s")));
}

TEST_F(QueryClient, DroppingTheCallCancelsEveryRequestAndTheFailover) {
  ask();
  loop.advance(3s);
  const auto first = loop.request("first");
  call.reset();
  EXPECT_THAT(loop.requests(), IsEmpty());
  first.answer(vector_reply(1));
  loop.advance(1min);
  EXPECT_THAT(heard, IsEmpty());
  EXPECT_EQ(loop.sent().size(), 2);
}

TEST_F(QueryClient, TheCallMayBeDroppedByItsOwnSuccessOrFailure) {
  drops_call_when_answered = true;
  ask();
  loop.advance(3s);
  loop.request("second").answer(vector_reply(2));
  ask_again();
  loop.advance(1min);
  EXPECT_THAT(heard, ElementsAre("2", HasSubstr("no complete response")));
  EXPECT_EQ(call, nullptr);
}

TEST_F(QueryClient, ARangeQueryFailsOverAndIsCancelledInTheSameWay) {
  client.configure({{"", {.urls = {"http://first", "http://second"}, .timeout = 8s}}});
  call = client.range({"", "load"}, {loop.wall_now(), 15s, 4}, 8s,
                      [this](const RangeReply& /*reply*/) { heard.emplace_back(); });
  loop.advance(4s);
  EXPECT_EQ(loop.requests("/api/v1/query_range").size(), 2);
  call.reset();
  loop.advance(1min);
  EXPECT_THAT(heard, IsEmpty());
}

TEST_F(QueryClient, AQueryUnderWayOutlivesTheSettingsThatItBeganWith) {
  ask();
  client.configure({{"other", {.urls = {"http://other"}}}});
  loop.advance(3s);
  loop.request("second").answer(vector_reply(2));
  EXPECT_THAT(heard, ElementsAre("2"));
}

TEST_F(QueryClient, TakesANewTokenWithinASecondAndKeepsItWhileItsFileIsBroken) {
  const test::TemporaryFolder folder;
  const auto token_after = [&](std::string_view written, Duration wait) {
    folder.write("token", written);
    loop.advance(wait);
    ask_again();
    return loop.request()->headers.back();
  };
  client.configure({{"",
                     {.urls = {"http://only"},
                      .access = {.authentication = net::BearerTokenFile{folder.path() / "token"}}}}});
  ask_again();
  EXPECT_THAT(heard, IsEmpty());
  EXPECT_EQ(token_after("old", 1s), "Authorization: Bearer old");
  EXPECT_THAT(heard, ElementsAre(HasSubstr("No such file")));
  EXPECT_EQ(token_after("newer", 1s - 1ms), "Authorization: Bearer old");
  EXPECT_EQ(token_after("newer", 1ms), "Authorization: Bearer newer");
  EXPECT_EQ(token_after("two words", 1s), "Authorization: Bearer newer");
}

TEST_F(QueryClient, RefusesAReplyWhoseDateIsMoreThanTenSecondsOff) {
  for (const Duration offset : {-10001ms, -10000ms, 10000ms, 10001ms}) {
    ask({"http://only"});
    answer_with_date(offset);
  }
  EXPECT_THAT(heard, ElementsAre(HasSubstr("ahead of"), "1", "1", HasSubstr("behind")));
}

TEST_F(QueryClient, MaxClockSkewWidensOrEndsThatCheck) {
  for (const std::optional<Duration> skew : {std::optional<Duration>(1min), {2min}, {}}) {
    client.configure({{"", {.urls = {"http://only"}, .max_clock_skew = skew}}});
    ask_again();
    answer_with_date(90s);
  }
  EXPECT_THAT(heard, ElementsAre(HasSubstr("`prometheus.max_clock_skew`"), "1", "1"));
}

TEST_F(QueryClient, AUrlThatAsksForAPauseIsPassedOverThroughAReload) {
  ask();
  loop.request("first").answer(429, "", 30s);
  loop.request("second").answer(vector_reply(2));
  loop.advance(30s - 1ms);
  ask();
  loop.advance();
  EXPECT_THAT(loop.request()->url, HasSubstr("second"));
  loop.advance(1ms);
  ask();
  EXPECT_THAT(loop.request()->url, HasSubstr("first"));
}

TEST_F(QueryClient, TheTimeThatAnAnswerTookIsNoClockSkew) {
  ask({"http://only"});
  loop.advance(8s);
  answer_with_date(10s);
  EXPECT_THAT(heard, ElementsAre("1"));
}

}  // namespace
}  // namespace trimtab::query
