#include <gmock/gmock.h>

#include "render/explanation.h"
#include "test/daemon/cycles.h"

namespace trimtab::daemon {
namespace {

using namespace std::chrono_literals;
using rules::HistoryState;

constexpr std::string_view coarse_step = "step=60";
constexpr std::string_view too_much =
    R"({"status":"error","errorType":"execution","error":"too many samples"})";

class ForecastHistory : public Cycles {
 protected:
  ForecastHistory() { serves_history = false; }

  /// At a count of 8 and a load of 4. The warm start finds nothing.
  void run_cycles(int count) {
    for (int cycle = 0; cycle < count; ++cycle) {
      answer("_count", 8);
      answer("");
      while (!loop.requests("step=15").empty()) {
        loop.requests("step=15").front().answer(std::string(no_history));
      }
      loop.advance(cycle + 1 < count ? 15s : 0s);
    }
  }

  void begin(const std::string& more = "") {
    configure(target("web", "forecast.startup = '1m'\nscale_down.window = '0s'") + more);
    run_cycles(1);
  }

  static std::int64_t parameter(const test::SimulatedRequest& request, const std::string& name) {
    return std::stoll(request->body->substr(request->body->find('&' + name + '=') + name.size() + 2));
  }

  /// Answers each range with a load of 4, unless `refuses` its first and last second.
  void serve_history(const std::function<bool(std::int64_t, std::int64_t)>& refuses) {
    while (!loop.requests(coarse_step).empty()) {
      const test::SimulatedRequest request = loop.requests(coarse_step).front();
      const std::int64_t end = parameter(request, "end");
      std::string values;
      for (std::int64_t time = parameter(request, "start"); time <= end; time += 60) {
        values += fmt::format(R"({}[{},"4"])", values.empty() ? "" : ",", time);
      }
      if (refuses(parameter(request, "start"), end)) {
        request.answer(422, std::string(too_much));
      } else {
        request.answer(
            R"({"status":"success","data":{"resultType":"matrix","result":[{"metric":{},"values":[)" +
            values + "]}]}}");
      }
    }
    next_cycles(1);
  }

  void next_cycles(int count) {
    loop.advance(15s);
    run_cycles(count);
  }

  rules::ForecastReading forecast() const { return *decision("web").forecast; }
};

TEST_F(ForecastHistory, HoldsTheCountUntilItHasBeenRead) {
  begin();
  next_cycles(3);
  EXPECT_EQ(decision("web").counts->desired, 8);
  EXPECT_EQ(decision("web").reason(), rules::Reason::forecast_loading);
  serve_history([](auto, auto) { return false; });
  EXPECT_EQ(forecast().history, HistoryState::loaded);
  EXPECT_GT(forecast().known, 7 * 24h);
  EXPECT_EQ(decision("web").counts->desired, 4);
}

TEST_F(ForecastHistory, IsWaitedForTenMinutesAndDelaysNoCycle) {
  begin(target("other"));
  for (int piece = 0; piece < 9; ++piece) {
    next_cycles(4);
    loop.request(coarse_step).answer(std::string(no_history));
  }
  next_cycles(3);
  EXPECT_EQ(forecast().history, HistoryState::loading);
  EXPECT_EQ(decision("other").time.wall, loop.wall_now());
  next_cycles(1);
  EXPECT_EQ(forecast().history, HistoryState::late);
  EXPECT_EQ(decision("web").counts->desired, 5);
}

TEST_F(ForecastHistory, GoesOnBesideAQueryThatHangs) {
  begin();
  loop.advance(15s);
  loop.request(coarse_step).answer(std::string(no_history));
  EXPECT_EQ(instant().size(), 2);
  EXPECT_EQ(loop.requests(coarse_step).size(), 1);
}

TEST_F(ForecastHistory, IsGivenUpAfterTwoTimeouts) {
  begin();
  next_cycles(17);
  EXPECT_EQ(forecast().history, HistoryState::failed);
}

TEST_F(ForecastHistory, IsReadInPiecesThatTheServerTakes) {
  begin();
  serve_history([](auto start, auto end) { return end - start > 3 * 3600; });
  EXPECT_GT(forecast().known, 7 * 24h);
  EXPECT_EQ(forecast().failure, "");
}

TEST_F(ForecastHistory, HasTheDaysAfterThoseThatAreRefused) {
  begin();
  const auto oldest =
      std::chrono::floor<std::chrono::seconds>(loop.wall_now() - 80h).time_since_epoch().count();
  serve_history([&](auto start, auto) { return start < oldest; });
  EXPECT_EQ(forecast().history, HistoryState::loaded);
  EXPECT_THAT(render::explanation(decision("web")),
              testing::ContainsRegex("and has 3.. days .*too many samples"));
}

TEST_F(ForecastHistory, IsTriedAgainAfterItHasFailed) {
  begin();
  serve_history([](auto, auto) { return true; });
  EXPECT_EQ(forecast().history, HistoryState::failed);
  EXPECT_EQ(decision("web").counts->desired, 5);
  next_cycles(30);
  EXPECT_THAT(loop.requests(coarse_step), testing::IsEmpty());
  next_cycles(10);
  serve_history([](auto, auto) { return false; });
  EXPECT_EQ(forecast().history, HistoryState::loaded);
}

TEST_F(ForecastHistory, IsDroppedWithItsRule) {
  begin();
  const test::SimulatedRequest request = loop.request(coarse_step);
  configure(target("other"));
  EXPECT_FALSE(request.under_way());
  run_cycles(2);
  EXPECT_THAT(loop.requests(coarse_step), testing::IsEmpty());
}

}  // namespace
}  // namespace trimtab::daemon
