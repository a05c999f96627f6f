#include "daemon/cycle_loop.h"

#include <chrono>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "test/support/prometheus_replies.h"
#include "test/support/scenario.h"
#include "test/support/simulated_loop.h"

namespace trimtab::daemon {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

constexpr std::string_view no_history = R"({"status":"success","data":{"resultType":"matrix","result":[]}})";

/// The daemon's cycles on simulated time: one every 15 s, with a timeout of 10 s for a query.
class Cycles : public testing::Test {
 protected:
  Cycles() { log::configure({log::Level::error}); }
  ~Cycles() override { log::configure({}); }

  static std::string target(std::string_view name, std::string_view keys = "") {
    return fmt::format(
        "[[target]]\nname = '{0}'\ncurrent = '{0}_count'\nmax = 50\n{1}\nsignal = [{{ name = 'load', query = "
        "'{0}_load', per_replica = 1, jump = false }}]\n",
        name, keys);
  }

  void configure(const std::string& text) {
    cycles.configure(test::parse_text("prometheus.url = 'http://prometheus'\n" + text).value());
    loop.advance();
  }

  /// Answers the instant queries that have that text, and then the range queries that follow from those.
  void answer(std::string_view part, double value = 4) {
    for (const test::SimulatedRequest& request : instant(part)) {
      request.answer(test::vector_reply(value));
    }
    while (serves_history && !loop.requests("query_range").empty()) {
      loop.requests("query_range").front().answer(std::string(no_history));
    }
  }

  std::vector<test::SimulatedRequest> instant(std::string_view part = "") const {
    std::vector<test::SimulatedRequest> all = loop.requests(part);
    std::erase_if(all,
                  [](const test::SimulatedRequest& request) { return !request->url.ends_with("/query"); });
    return all;
  }

  /// Runs the first cycle, and stops as the second begins.
  void start(const std::string& text) {
    configure(text);
    answer("");
    loop.advance(15s);
  }

  rules::Decision decision(const std::string& name) const {
    const auto snapshot = snapshots.snapshot();
    const rules::Decision* found = snapshot->find({"default", name});
    return found != nullptr ? *found : throw std::out_of_range(name);
  }

  std::string fault(const std::string& name) const {
    return decision(name).signals.at(0).verdict.error().detail;
  }

  test::SimulatedLoop loop;
  exporter::SnapshotStore snapshots;
  exporter::ProcessMetrics metrics{loop.wall_now()};
  CycleLoop cycles{loop, snapshots, metrics};
  bool serves_history = true;
};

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
  EXPECT_EQ(fault("web"), "no whole answer by the end of the cycle");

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
  EXPECT_EQ(fault("t127"), "no whole answer by the end of the cycle");
}

TEST_F(Cycles, HistoryThatIsNotReadByTheEndOfTheCycleIsGivenUp) {
  serves_history = false;
  configure(target("web"));
  loop.advance(6s);
  answer("");
  const std::vector<test::SimulatedRequest> ranges = loop.requests("query_range");
  ASSERT_THAT(ranges, SizeIs(2));
  loop.advance(9s - 1ms);
  EXPECT_THAT(snapshots.snapshot()->decisions, IsEmpty());
  loop.advance(1ms);
  EXPECT_EQ(decision("web").counts->desired, 4);
  EXPECT_FALSE(ranges[0].under_way());

  ranges[0].answer(std::string(no_history));
  answer("", 6);
  EXPECT_THAT(loop.requests("query_range"), IsEmpty());
  EXPECT_EQ(decision("web").counts->desired, 6);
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
