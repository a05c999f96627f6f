#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <map>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "core/text.h"
#include "replay/model/simulation.h"
#include "replay/reacting.h"
#include "replay/trace/table_trace.h"
#include "test/support/scenario.h"

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::Ge;
using testing::Le;

/// One target against a workload that reacts. A replica can serve 100, and should serve 50.
struct ClosedLoop {
  /// The keys of the one signal, whose name is `it`.
  std::string signal;
  Measure measure;
  /// From when each load is offered.
  std::map<Duration, double> loads;
  Replicas start = 10;
  Duration startup = 1min;
  Reaction reaction{.capacity = 100};
  Duration length = 1h;

  /// The desired count of each cycle.
  std::vector<Replicas> play() {
    reaction.signals = {{"it", measure}};
    const test::Scenario configuration(fmt::format(
        "[kubernetes]\n[[target]]\nworkload = 'Deployment/web'\nmax = 2000\nsignal = [{{ name = 'it', {} }}]",
        signal));
    const rules::Rules rules = with_offered_load(configuration.configured(), reaction).value();
    Table table{{std::string(offered_load), {{Series()}}}};
    for (const auto& [from, load] : loads) {
      table.begin()->second.series.front().runs.push_back({WallTime(24h + from), load});
    }
    for (const std::string& name : simulated_columns(rules, reaction)) {
      table[name] = {};
    }
    TableTrace trace(table, rules, Origin::given);
    std::vector<Replicas> counts;
    EXPECT_TRUE(simulate(
        trace,
        {.rules = trace.rules(),
         .period = {WallTime(24h), 15s, length / 15s},
         .models = make_models({start, startup}, reaction),
         .on_outcome = [&](const Outcome& outcome) { counts.push_back(outcome.decision.counts->desired); },
         .on_cycle = [](auto&&...) { return true; }}));
    return counts;
  }
};

constexpr const char* cpu_of_pods = "query = 'rate(cpu[1m])', per_pod = true, setpoint = 0.5";
constexpr const char* cpu_resource = "resource = 'cpu', utilization = 0.5";
constexpr const char* queue_keys = "query = 'backlog', completed = 'rate(done[1m])'";

Replicas count_at(const std::vector<Replicas>& counts, Duration time) {
  return counts.at(static_cast<std::size_t>(time / 15s));
}

/// The lowest and the highest count of the last ten minutes.
std::pair<Replicas, Replicas> final_range(const std::vector<Replicas>& counts) {
  const auto [lowest, highest] = std::ranges::minmax(std::span(counts).last(10min / 15s));
  return {lowest, highest};
}

auto stays_between(double lowest, double highest) {
  return testing::Pair(Ge(lowest), Le(highest));
}

TEST(ClosedLoop, StartingPodsAreNoLoadAndHideNoRealRise) {
  for (const char* signal : {cpu_of_pods, cpu_resource}) {
    const auto counts = ClosedLoop{signal, Measure::cpu, {{0s, 495}, {10min, 745}, {13min, 1490}},
                                   10,     8min,         {.capacity = 100, .startup_cpu = 2}}
                            .play();
    EXPECT_THAT(count_at(counts, 12min + 45s), AllOf(Ge(14), Le(15))) << signal;
    EXPECT_THAT(count_at(counts, 15min), Ge(28)) << signal;
    EXPECT_THAT(std::ranges::max(counts), Le(30)) << signal;
  }
}

TEST(ClosedLoop, ADeletedPodDoesNotCountThoughItsSeriesLingers) {
  const Reaction reaction{
      .capacity = 100, .stale_markers = false, .rollout = {{.at = 10min, .min_ready = 0s}}};
  const auto counts = ClosedLoop{"query = 'busy', per_pod = true, setpoint = 0.5",
                                 Measure::utilization,
                                 {{0s, 495}},
                                 10,
                                 15s,
                                 reaction}
                          .play();
  EXPECT_THAT(counts, testing::Each(10));
}

TEST(ClosedLoop, ARealRiseDuringARolloutIsFollowed) {
  const Reaction reaction{.capacity = 100, .rollout = {{.at = 5min, .min_ready = 4min}}};
  const auto counts = ClosedLoop{"query = 'busy', setpoint = 0.5",
                                 Measure::utilization,
                                 {{0s, 495}, {12min, 990}},
                                 10,
                                 15s,
                                 reaction}
                          .play();
  EXPECT_EQ(count_at(counts, 12min), 10);
  EXPECT_THAT(count_at(counts, 14min), Ge(15));
  EXPECT_THAT(final_range(counts), stays_between(18, 22));
}

TEST(ClosedLoop, QueueWorkersSettleAtWhatTheArrivalsNeed) {
  for (const Replicas start : {1, 10, 60}) {
    ClosedLoop loop{queue_keys, Measure::backlog, {{0s, 1950}}, start};
    loop.length = 2h;
    EXPECT_THAT(final_range(loop.play()), stays_between(19, 23)) << "from " << start;
  }
}

/// The load steps up after ten minutes, and stays.
class RandomStep {
 public:
  explicit RandomStep(unsigned seed) : random_(seed) {}

  /// `keys` has `{}` for a range of four scrapes.
  ClosedLoop loop(std::string_view keys, Measure measure, double per_replica = 50) const {
    return {fmt::format(fmt::runtime(keys), format_duration(std::max<Duration>(1min, 4 * scrape_interval))),
            measure,
            {{0s, (start - 0.05) * per_replica}, {10min, need * per_replica}},
            start,
            startup,
            {.capacity = 100, .startup_cpu = startup_cpu, .scrape_interval = scrape_interval},
            90min};
  }
  auto settled() const {
    return stays_between(std::min(0.8 * need, need - 1), std::max(1.2 * need, std::ceil(need) + 1));
  }
  std::string text() const {
    return fmt::format("from {} to {}, with a start of {} on {} cores and a scrape every {}", start, need,
                       format_duration(startup), startup_cpu, format_duration(scrape_interval));
  }

 private:
  int between(int lowest, int highest) { return std::uniform_int_distribution(lowest, highest)(random_); }

  std::mt19937 random_;

 public:
  Replicas start = between(2, 12);
  double need = start * between(130, 800) / 100.0;
  Duration startup = std::chrono::seconds(between(0, 600));
  Duration scrape_interval = std::chrono::seconds(between(5, 60));
  double startup_cpu = between(0, 30) / 10.0;
};

constexpr unsigned random_steps = 40;

TEST(ClosedLoop, AStepUpPeaksAtOneAndAHalfTimesTheNeedAndSettlesNearIt) {
  const auto signals = std::to_array<std::pair<std::string_view, Measure>>({
      {"query = 'sum(rate(requests[{}]))', per_replica = 50", Measure::requests},
      {"query = 'sum(rate(requests[{}]))', per_replica = 50, reporting = 'up'", Measure::requests},
      {"query = 'rate(requests[{}])', per_replica = 50, per_pod = true", Measure::requests},
      {"query = 'rate(cpu[{}])', setpoint = 0.5, per_pod = true", Measure::cpu},
      {cpu_resource, Measure::cpu},
      {"resource = 'cpu', per_replica = 0.5", Measure::cpu},
      {"query = 'avg(busy)', setpoint = 0.5", Measure::utilization},
      {"query = 'avg(avg_over_time(busy[{}]))', setpoint = 0.5", Measure::utilization},
  });
  for (unsigned seed = 0; seed < random_steps; ++seed) {
    const RandomStep step(seed);
    for (const auto& [keys, measure] : signals) {
      const auto counts = step.loop(keys, measure).play();
      EXPECT_LE(std::ranges::max(counts), std::max(1.5 * step.need, step.need + 1))
          << keys << ": " << step.text();
      EXPECT_THAT(final_range(counts), step.settled()) << keys << ": " << step.text();
    }
  }
}

TEST(ClosedLoop, LatencyThatSaturatesStaysWithinMaxGrowthAndSettles) {
  for (unsigned seed = 0; seed < random_steps; ++seed) {
    const RandomStep step(seed);
    const auto counts =
        step.loop("query = 'avg(latency)', setpoint = 0.2, max_growth = 5", Measure::latency).play();
    EXPECT_LE(std::ranges::max(counts), 5 * std::ceil(step.need)) << step.text();
    EXPECT_THAT(final_range(counts), step.settled()) << step.text();
  }
}

TEST(ClosedLoop, AQueueAddsWhatClearsItsBacklogAndSettles) {
  for (unsigned seed = 0; seed < random_steps; ++seed) {
    const RandomStep step(seed);
    const auto counts =
        step.loop("query = 'backlog', completed = 'rate(done[{}])'", Measure::backlog, 100).play();
    // In seconds of one replica's work: what piles up until the step has been seen and the new replicas are
    // ready.
    const double backlog =
        (step.need - step.start) *
        to_seconds(step.startup + std::max<Duration>(1min, 4 * step.scrape_interval) + step.scrape_interval);
    EXPECT_LE(std::ranges::max(counts), (1.5 * step.need) + (backlog / 120)) << step.text();
    EXPECT_THAT(final_range(counts), step.settled()) << step.text();
  }
}

}  // namespace
}  // namespace trimtab::replay
