#include <cmath>
#include <memory>
#include <random>
#include <vector>

#include <benchmark/benchmark.h>
#include <malloc.h>

#include "rules/target/step.h"

namespace trimtab::rules {
namespace {

using namespace std::chrono_literals;

/// So many that one's forecast has left the nearer caches by its next cycle.
constexpr std::size_t targets = 500;
constexpr int cycles_in_a_week = 7 * 24 * 240;

class ManyTargets {
 public:
  explicit ManyTargets(bool has_forecast) {
    policy_->bounds.base = {1, 1000};
    policy_->signals.push_back({.name = "load"});
    policy_->scale_down.window = ForecastPolicy::scale_down_window;
    policy_->forecast = has_forecast ? std::optional(ForecastPolicy{.startup = 3min}) : std::nullopt;
  }

  void run_cycle() {
    now_ = now_ + policy_->interval;
    const double wave = 30 + (10 * std::sin(to_seconds(now_.wall.time_since_epoch()) / 13'751));
    for (TargetState& state : states_) {
      Observation observation{.time = now_,
                              .listed = true,
                              .current = state.workload.counts ? state.workload.counts->desired : 30};
      observation.signals.push_back({{wave + std::uniform_real_distribution(0.0, 4.0)(random_)}, true});
      benchmark::DoNotOptimize(step(policy_, state, observation));
    }
  }

 private:
  std::shared_ptr<ScalingPolicy> policy_ = std::make_shared<ScalingPolicy>();
  std::vector<TargetState> states_{targets};
  Moment now_;
  std::minstd_rand random_{1};
};

void forecast(benchmark::State& state, bool is_on) {
  const std::size_t before = mallinfo2().uordblks;
  ManyTargets fleet(is_on);
  for (int cycle = 0; cycle < cycles_in_a_week; ++cycle) {
    fleet.run_cycle();
  }
  state.counters["bytes_a_target"] = static_cast<double>(mallinfo2().uordblks - before) / targets;
  while (state.KeepRunningBatch(targets)) {
    fleet.run_cycle();
  }
}

// The time is that of one target's step.
BENCHMARK_CAPTURE(forecast, off, false)->Iterations(targets * 2000);
BENCHMARK_CAPTURE(forecast, on, true)->Iterations(targets * 2000);

}  // namespace
}  // namespace trimtab::rules
