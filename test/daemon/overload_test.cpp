#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include <gmock/gmock.h>

#include "test/daemon/cycles.h"

namespace trimtab::daemon {
namespace {

using namespace std::chrono_literals;

struct SlowServer {
  /// So many queries share its time; the others wait in line. Prometheus has 20.
  std::size_t workers = 20;
  /// How many it answers in a cycle, with all its workers busy.
  double in_a_cycle = 300;
  /// It finishes what its client has given up.
  bool is_deaf = false;
  /// A query is no slower for the others, up to `workers`.
  bool is_parallel = true;
};

class Overload : public Cycles {
 protected:
  static constexpr Duration tick = 50ms;

  void start_targets(int count, const std::string& keys = "") {
    std::string text = keys;
    for (int number = 0; number < count; ++number) {
      names.push_back(fmt::format("t{:03}", number));
      text += target(names.back(), "scale_down.window = '0s'");
    }
    configure(text);
    while (!instant().empty()) {
      answer("");
    }
    taken = loop.sent().size();
    loop.advance(15s);
  }

  void serve_cycle(const SlowServer& server) {
    for (Duration time{}; time < 15s; time += tick) {
      for (; taken < loop.sent().size(); ++taken) {
        if (const auto request = loop.sent()[taken]; request->body->find(hanging) == std::string::npos) {
          line.emplace_back(request, 1.0);
        }
      }
      std::erase_if(line, [&](const auto& job) { return !server.is_deaf && !job.first.under_way(); });
      most_in_line = std::max(most_in_line, line.size());
      const std::size_t busy = std::min(line.size(), server.workers);
      for (std::size_t index = 0; index < busy; ++index) {
        line[index].second -= server.in_a_cycle * to_seconds(tick) / 15 /
                              static_cast<double>(server.is_parallel ? server.workers : busy);
      }
      for (; !line.empty() && line.front().second < 1e-9; line.pop_front()) {
        const bool is_load = line.front().first->body->find("_load") != std::string::npos;
        line.front().first.answer(test::vector_reply(is_load ? load : 4));
      }
      loop.advance(tick);
    }
  }

  /// Gives the most cycles that any target waited for a reading, the one that brought it included.
  int serve(const SlowServer& server, int cycles_to_run) {
    int longest = 0;
    for (int cycle = 0; cycle < cycles_to_run; ++cycle) {
      serve_cycle(server);
      for (const auto snapshot = snapshots.snapshot(); const auto& each : snapshot->decisions) {
        int& waited = waits[each->target.name];
        longest = std::max(longest, each->target.name.starts_with(hanging) ? 0 : waited + 1);
        waited = each->faulty() ? waited + 1 : 0;
        if (breaker::is_tripped(each->breaker)) {
          opened.insert(each->target.name);
        }
      }
    }
    return longest;
  }

  std::vector<std::string> names;
  std::string hanging = "none";
  double load = 4;
  std::size_t taken = 0;
  /// With the share of its work that is left.
  std::deque<std::pair<test::SimulatedRequest, double>> line;
  std::size_t most_in_line = 0;
  std::map<std::string, int> waits;
  std::set<std::string> opened;
};

class HalfAPrometheus : public Overload,
                        public testing::WithParamInterface<std::tuple<int, SlowServer, const char*>> {};

TEST_P(HalfAPrometheus, GivesEachTargetAReadingEveryThirdCycleAndOpensNoBreaker) {
  const auto& [targets, server, keys] = GetParam();
  start_targets(targets, keys);
  for (const double level : {9, 2}) {
    load = level;
    EXPECT_LE(serve(server, 6), 3);
    for (const std::string& name : names) {
      ASSERT_EQ(decision(name).counts->desired, level) << name;
    }
  }
  EXPECT_THAT(opened, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(
    Servers, HalfAPrometheus,
    testing::Values(std::tuple(300, SlowServer{}, ""),
                    std::tuple(300, SlowServer{.is_deaf = true}, "prometheus.timeout = '15s'\n"),
                    std::tuple(150, SlowServer{.in_a_cycle = 150, .is_deaf = true},
                               "prometheus.timeout = '5s'\n"),
                    std::tuple(150, SlowServer{.workers = 1000, .in_a_cycle = 150, .is_parallel = false}, ""),
                    std::tuple(30, SlowServer{.workers = 1, .in_a_cycle = 30}, "")));

TEST_F(Overload, FewerAreUnderWayWhileItLastsAndAllAreAnsweredSoonAfter) {
  start_targets(150);
  const SlowServer slow{.workers = 5, .in_a_cycle = 75};
  serve(slow, 2);
  most_in_line = 0;
  serve(slow, 3);
  EXPECT_LE(most_in_line, 45) << "it answers 50 within the timeout";
  serve({.workers = 1000, .in_a_cycle = 1e6}, 1);
  EXPECT_EQ(serve({.workers = 1000, .in_a_cycle = 1e6}, 2), 1);
}

TEST_F(Overload, QueriesThatAreSlowByThemselvesAreAllSent) {
  start_targets(100);
  EXPECT_EQ(serve({.workers = 1000, .in_a_cycle = 5000}, 4), 1);
}

TEST_F(Overload, QueriesThatHangOpenTheirOwnBreakersAndCostNoOtherItsTurn) {
  start_targets(150);
  hanging = "t00";
  EXPECT_LE(serve({.in_a_cycle = 150}, 14), 3);
  EXPECT_THAT(opened, testing::AllOf(testing::SizeIs(10), testing::Each(testing::StartsWith("t00"))));
}

TEST_F(Overload, ARuleThatDoesNotFitInACycleHasAFaultAndStarvesNoOther) {
  start_targets(4, "prometheus.max_concurrency = 1\n" +
                       target("big", "rollout = 'a'\nready = 'b'\nmin_from = 'c'\nmax_from = 'd'"));
  serve({.workers = 1, .in_a_cycle = 4.5}, 12);
  EXPECT_THAT(opened, testing::ElementsAre("big"));
  for (const std::string& name : names) {
    EXPECT_LE(waits[name], 4) << name;
  }
}

TEST_F(Overload, ASourceThatAnswersNothingOpensEveryBreaker) {
  start_targets(150);
  hanging = "query";
  serve({}, 3);
  EXPECT_THAT(opened, testing::SizeIs(150));
  hanging = "none";
  serve({.workers = 1000, .in_a_cycle = 1e6}, 1);
  EXPECT_EQ(serve({.workers = 1000, .in_a_cycle = 1e6}, 1), 1);
}

TEST_F(Cycles, NothingFallsOnTheSignalThatWasAnsweredWhileAnotherWaitsItsTurn) {
  test::Scenario scenario = test::steady(
      10, test::web_target(test::no_window) + test::no_jumps + "fallback.value = 5000\n" +
              "[[target.signal]]\nname = 'other'\nquery = 'other'\nper_replica = 1\non_empty = 0");
  scenario.fail("load", FaultKind::skipped);
  EXPECT_EQ(scenario.cycle(10), 10);
  EXPECT_EQ(scenario.decision().reason(), rules::Reason::skipped);
  EXPECT_EQ(scenario.decision().breaker, breaker::State::closed);
  EXPECT_EQ(scenario.set("load", 400).cycle(), 4);
}

TEST_F(Cycles, ASourceThatAsksForAPauseGetsItAndNoOtherDoes) {
  start("source.other.url = 'http://other'\n" + target("web") +
        "[[target]]\nname = 'db'\nmax = 50\ncurrent = { query = 'db_count', source = 'other' }\nsignal = [{ "
        "name = 'load', query = 'db_load', source = 'other', per_replica = 1 }]");
  for (const auto& request : loop.requests("http://prometheus")) {
    request.answer(429, "too many requests", 40s);
  }
  for (int cycle = 0; cycle < 2; ++cycle) {
    answer("", 7);
    loop.advance(15s);
    EXPECT_THAT(loop.requests("http://prometheus"), testing::IsEmpty());
    EXPECT_EQ(fault("web"), "not sent: backing off after HTTP 429");
    EXPECT_EQ(decision("db").counts->desired, 7);
  }
  loop.advance(10s);
  while (!instant().empty()) {
    answer("", 9);
  }
  EXPECT_EQ(decision("web").counts->desired, 9);
}

TEST_F(Cycles, ARefusalThatNamesNoTimeIsFollowedByPausesThatDouble) {
  start(target("web"));
  std::vector<Duration> pauses;
  for (Instant refused = loop.steady_now(); pauses.size() < 7; refused = loop.steady_now()) {
    while (!loop.requests().empty()) {
      loop.requests().front().answer(429, "too many requests");
    }
    while (loop.requests().empty()) {
      loop.advance(500ms);
    }
    pauses.push_back(loop.steady_now() - refused);
  }
  EXPECT_LE(pauses.front(), 1s);
  EXPECT_THAT(pauses.back(), testing::AllOf(testing::Ge(30s), testing::Le(31s)));
}

}  // namespace
}  // namespace trimtab::daemon
