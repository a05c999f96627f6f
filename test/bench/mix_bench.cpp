#include <algorithm>
#include <chrono>
#include <random>

#include <benchmark/benchmark.h>

#include "rules/pool/allocation.h"

namespace trimtab::rules {
namespace {

constexpr int variants = 8;
constexpr Replicas most = 500;

enum class Costs : std::uint8_t {
  unrelated,
  /// These two leave the search little to rule out.
  proportional,
  nearly_proportional,
};

std::vector<Supply> random_pool(Costs costs, int largest, std::mt19937& random) {
  const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  std::vector<Supply> supplies;
  for (int index = 0; index < variants; ++index) {
    const int size = between(std::max(largest / 10, 1), largest);
    const double proportional = size + (costs == Costs::nearly_proportional ? largest / 1000.0 : 0);
    const Replicas running = between(0, most);
    supplies.push_back({{size, costs == Costs::unrelated ? between(1, 1000) : proportional, 0, most},
                        running,
                        running,
                        running,
                        between(0, running),
                        index == 0});
  }
  return supplies;
}

/// One pool's whole allocation, with a variant that is stuck. Each is of another pool, with another demand.
void allocation(benchmark::State& state, Costs costs) {
  std::mt19937 random(1);
  std::chrono::duration<double, std::milli> slowest{};
  while (state.KeepRunning()) {
    const auto largest = static_cast<int>(state.range(0));
    const std::vector<Supply> supplies = random_pool(costs, largest, random);
    const std::int64_t demand = std::uniform_int_distribution(1, variants * most * largest / 2)(random);
    const auto start = std::chrono::steady_clock::now();
    benchmark::DoNotOptimize(allocate({{demand}, {demand}, false}, supplies));
    slowest = std::max<decltype(slowest)>(slowest, std::chrono::steady_clock::now() - start);
  }
  state.counters["slowest_ms"] = slowest.count();
}

// The argument is the largest replica, in parts: 10 for whole capacities up to 10, and 1000 with two
// decimals.
BENCHMARK_CAPTURE(allocation, unrelated, Costs::unrelated)->Arg(10)->Arg(1000)->Arg(10000);
BENCHMARK_CAPTURE(allocation, proportional, Costs::proportional)->Arg(10)->Arg(1000)->Arg(10000);
BENCHMARK_CAPTURE(allocation, nearly_proportional, Costs::nearly_proportional)
    ->Arg(10)
    ->Arg(1000)
    ->Arg(10000);

}  // namespace
}  // namespace trimtab::rules
