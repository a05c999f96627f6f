#include "replay/score/hpa_trial.h"

#include <cmath>

namespace trimtab::replay {
namespace {

constexpr double widest_factor = 32;
constexpr int bisections = 12;

}  // namespace

void HpaTrial::add_cycle(std::span<const StockHpa::Metric> metrics, double demand) {
  Stretch& stretch = stretches_.back();
  stretch.metrics.insert(stretch.metrics.end(), metrics.begin(), metrics.end());
  stretch.cycles.push_back({stretch.metrics.size(), demand});
}

Score HpaTrial::run(double factor) const {
  Score score;
  std::vector<StockHpa::Metric> read;
  for (const auto& [setup, first, metrics, cycles] : stretches_) {
    StockHpa hpa(setup.count, first.steady);
    Workload workload(setup.count, setup.startup);
    Moment now = first;
    std::size_t next = 0;
    for (const auto [end, demand] : cycles) {
      for (read.clear(); next < end; ++next) {
        read.emplace_back(metrics[next]).goal *= factor;
      }
      const Replicas before = workload.count();
      workload.advance(now.steady);
      hpa.run(read, setup.bounds, now.steady, workload);
      score.replica_hours += workload.count() * in_hours(setup.interval);
      score.changes += workload.count() != before ? 1 : 0;
      score.serve(demand, workload.ready(), now.wall, setup.interval);
      now = now + setup.interval;
    }
  }
  return score;
}

std::optional<TunedHpa> HpaTrial::at_cost(double replica_hours) const {
  std::optional<TunedHpa> nearest;
  double low = 1 / widest_factor;
  double high = widest_factor;
  for (int round = 0; round < bisections && !stretches_.empty(); ++round) {
    const double factor = std::sqrt(low * high);
    const Score score = run(factor);
    if (!nearest || std::abs(score.replica_hours - replica_hours) <
                        std::abs(nearest->score.replica_hours - replica_hours)) {
      nearest = {factor, score};
    }
    (score.replica_hours > replica_hours ? low : high) = factor;
  }
  return nearest;
}

}  // namespace trimtab::replay
