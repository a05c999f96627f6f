#include "daemon/cycle_loop.h"

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "test/daemon/cycles.h"

namespace trimtab::daemon {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

TEST_F(Cycles, AQueryThatHangsDelaysNoOtherTargetAndIsAFaultAtItsTimeout) {
  start(target("web") + target("db"));
  const Moment began = loop.now();
  answer("_count");
  answer("web_load", 9);
  loop.advance(20ms);
  EXPECT_EQ(decision("web").counts->desired, 9);

  const test::SimulatedRequest hung = loop.request("db_load");
  loop.advance(10s - 21ms);
  EXPECT_NE(decision("db").time, began);
  loop.advance(1ms);
  EXPECT_EQ(decision("db").time, began);
  EXPECT_EQ(decision("db").faults(), only(FaultKind::unreachable));

  hung.answer(test::vector_reply(40));
  loop.advance(1s);
  EXPECT_EQ(decision("db").counts->desired, 4);
}

TEST_F(Cycles, WhatIsUnansweredAtTheEndOfTheCycleIsCancelledAndItsLateAnswerIgnored) {
  start("prometheus.timeout = '14s'\n" + target("web"));
  answer("");
  // The next cycle starts 3 s late, and so has 12 s.
  loop.freeze(18s);
  loop.advance();
  answer("_count");
  const test::SimulatedRequest slow = loop.request("web_load");
  loop.advance(12s - 1ms);
  EXPECT_TRUE(slow.under_way());
  loop.advance(1ms);
  EXPECT_FALSE(slow.under_way());
  EXPECT_EQ(fault("web"), "no complete response by the end of the cycle");

  slow.answer(test::vector_reply(40));
  answer("", 5);
  EXPECT_EQ(decision("web").counts->desired, 5);
}

TEST_F(Cycles, SlowQueriesMakeRoomForOthersAndThoseThatHungGoLast) {
  std::string targets;
  for (int number = 0; number < 20; ++number) {
    targets += target(fmt::format("t{:02}", number));
  }
  configure(targets);
  EXPECT_THAT(instant(), SizeIs(32));
  loop.advance(999ms);
  EXPECT_THAT(instant(), SizeIs(32));
  loop.advance(1ms);
  EXPECT_THAT(instant(), SizeIs(40));

  answer("t19");
  loop.advance(14s);
  EXPECT_THAT(*instant().front()->body, HasSubstr("t19"));
}

TEST_F(Cycles, AQueryThatWasNeverSentSaysSo) {
  std::string targets;
  for (int number = 0; number < 300; ++number) {
    targets += target(fmt::format("t{:03}", number));
  }
  configure(targets);
  loop.advance(15s);
  EXPECT_EQ(fault("t299"), "not sent: slow queries took the whole cycle");
  EXPECT_EQ(fault("t063"), "no complete response by the end of the cycle");
}

class SlowHistory : public Cycles {
 protected:
  SlowHistory() { serves_history = false; }

  /// Ten replicas, and load for four.
  void run_cycle() {
    answer("_count", 10);
    answer("_load");
    loop.advance(15s);
  }

  /// They have been so for the last hour.
  void answer_ranges() {
    for (const test::SimulatedRequest& range : loop.requests("query_range")) {
      const int value = range->body->find("_count") != std::string::npos ? 10 : 4;
      const auto now = static_cast<std::int64_t>(to_seconds(loop.wall_now().time_since_epoch())) / 15 * 15;
      std::string samples;
      for (std::int64_t time = now - 3600; time <= now; time += 15) {
        samples += fmt::format(R"({}[{},"{}"])", samples.empty() ? "" : ",", time, value);
      }
      range.answer(fmt::format(
          R"({{"status":"success","data":{{"resultType":"matrix","result":[{{"metric":{{}},"values":[{}]}}]}}}})",
          samples));
    }
  }
};

TEST_F(SlowHistory, IsReadBesideLaterCyclesAndThenEndsTheHold) {
  configure(target("web"));
  for (int cycle = 0; cycle < 3; ++cycle) {
    run_cycle();
    EXPECT_EQ(decision("web").reason(), rules::Reason::starting);
    EXPECT_THAT(loop.requests("query_range"), SizeIs(2));
  }
  answer_ranges();
  run_cycle();
  EXPECT_EQ(decision("web").counts->desired, 4);
  run_cycle();
  EXPECT_THAT(loop.requests("query_range"), IsEmpty());
}

TEST_F(SlowHistory, IsAskedForAgainAfterAFailureLessAndLessOften) {
  configure(target("web"));
  std::vector<int> asked_in;
  for (int cycle = 0; cycle <= 15; ++cycle) {
    answer("_count", 10);
    answer("_load");
    if (const auto ranges = loop.requests("query_range"); !ranges.empty()) {
      asked_in.push_back(cycle);
      if (cycle == 15) {
        answer_ranges();
      }
      std::ranges::for_each(ranges, [](const auto& range) { range.fail(); });
    }
    loop.advance(15s);
  }
  EXPECT_THAT(asked_in, testing::ElementsAre(0, 1, 3, 7, 15));
  run_cycle();
  EXPECT_EQ(decision("web").counts->desired, 4);
}

TEST_F(SlowHistory, IsDroppedWithItsRuleButOutlastsTheEditOfAnother) {
  configure(target("web") + target("db"));
  run_cycle();
  answer("", 4);
  const std::vector<test::SimulatedRequest> ranges = loop.requests("query_range");
  ASSERT_THAT(ranges, SizeIs(4));
  configure(target("web"));
  for (const test::SimulatedRequest& range : ranges) {
    EXPECT_EQ(range.under_way(), range->body->find("web") != std::string::npos);
  }
}

TEST_F(SlowHistory, CountsTowardsMaxConcurrencyAndLeavesHalfOfIt) {
  configure("prometheus.max_concurrency = 2\n" + target("web") + target("db"));
  for (int cycle = 0; cycle < 3; ++cycle) {
    for (int query = 0; query < 4; ++query) {
      EXPECT_LE(loop.requests().size(), 2);
      instant().at(0).answer(test::vector_reply(4));
    }
    EXPECT_THAT(loop.requests("query_range"), SizeIs(1));
    loop.advance(15s);
    EXPECT_FALSE(decision("db").faulty());
  }
}

TEST_F(Cycles, AReloadSendsOnlyTheQueriesOfTheEditedRule) {
  start(target("web") + target("db"));
  answer("");
  loop.advance(5s);
  configure(target("web") + target("db"));
  EXPECT_THAT(loop.requests(), IsEmpty());
  configure(target("web", "min = 7") + target("db"));
  EXPECT_THAT(loop.requests(), SizeIs(2));
  answer("web");
  EXPECT_EQ(decision("web").counts->desired, 7);
  loop.advance(10s);
  EXPECT_THAT(loop.requests(), SizeIs(4));
}

TEST_F(Cycles, AReloadThatChangesTheServerAsksItAboutEveryRule) {
  start(target("web") + target("db"));
  answer("");
  configure("prometheus.headers.X-Scope-OrgID = 'other'\n" + target("web") + target("db"));
  EXPECT_THAT(loop.requests(), SizeIs(4));
}

TEST_F(Cycles, AReloadWaitsForTheCycleUnderWay) {
  start(target("web") + target("db"));
  configure(target("web", "min = 7") + target("db"));
  EXPECT_THAT(loop.requests(), SizeIs(4));
  answer("");
  EXPECT_EQ(decision("web").counts->desired, 4);
  EXPECT_THAT(loop.requests(), SizeIs(2));
  answer("web");
  EXPECT_EQ(decision("web").counts->desired, 7);
}

TEST_F(Cycles, TheSlowQueryOfAnEditedRuleDoesNotDelayTheNextCycle) {
  start(target("web") + target("db"));
  answer("");
  loop.advance(14s);
  configure(target("web", "min = 7") + target("db"));
  const test::SimulatedRequest slow = loop.request("web_load");
  loop.advance(1s);
  EXPECT_FALSE(slow.under_way());
  answer("");
  EXPECT_EQ(decision("db").time, loop.now());
  EXPECT_EQ(decision("web").counts->desired, 7);
  EXPECT_FALSE(decision("web").faulty());
}

class WebhookCalls : public Cycles {
 protected:
  static constexpr std::string_view hook =
      "breaker = { action = 'webhook', url = 'http://hook', trip_after = 1, close_after = 1 }\n";

  void open_breakers() {
    answer("_count");
    answer("_load", -1);
  }
};

TEST_F(WebhookCalls, AnAnswerCountsUntilACallTimesOut) {
  start(target("web", std::string(hook) + "scale_down.window = '0s'"));
  open_breakers();
  loop.request("hook").answer(R"({"replicas":17})");
  loop.advance(15s);
  open_breakers();
  EXPECT_EQ(decision("web").reason(), rules::Reason::breaker_webhook);

  const test::SimulatedRequest late = loop.request("hook");
  loop.advance(15s);
  late.answer(R"({"replicas":30})");
  open_breakers();
  EXPECT_EQ(decision("web").reason(), rules::Reason::breaker_hold);
  EXPECT_EQ(decision("web").counts->desired, 17);
}

TEST_F(WebhookCalls, ATargetAndAPoolOfOneNameEachGetTheirOwnAnswer) {
  start(target("web", hook) +
        fmt::format("[[pool]]\nname = 'web'\n{}signal = [{{ name = 'load', query = 'pool_load', per_replica "
                    "= 1 }}]\nvariant = [{{ name = 'gpu', current = 'gpu_count', max = 50 }}]",
                    hook));
  open_breakers();
  ASSERT_THAT(loop.requests("hook"), SizeIs(2));
  for (const test::SimulatedRequest& call : loop.requests("hook")) {
    call.answer(call->body->find("variants") == std::string::npos ? R"({"replicas":17})"
                                                                  : R"({"replicas":9})");
  }
  loop.advance(15s);
  open_breakers();
  EXPECT_EQ(decision("web").counts->desired, 17);
  EXPECT_EQ(decision("gpu").counts->desired, 9);
}

}  // namespace
}  // namespace trimtab::daemon
