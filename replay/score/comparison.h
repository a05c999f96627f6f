#pragma once

#include <array>
#include <optional>
#include <vector>

#include "render/chart.h"
#include "replay/model/simulation.h"
#include "replay/model/stock_hpa.h"
#include "replay/score/hpa_trial.h"
#include "replay/score/score.h"

namespace trimtab::replay {

/// What is assumed about replicas.
struct Model {
  Duration startup = std::chrono::minutes(1);
  /// The share of a ready replica's capacity that `per_replica` is.
  double utilization = 1;
  /// The signals answer to the policy's replicas, so there are none for a stock HPA to go by.
  bool reacts = false;
  /// The model is of single requests to an LLM server.
  bool has_requests = false;
};

/// What is run beside the policy and the replicas that really ran.
enum class Rivals : std::uint8_t { none, hpa, tuned_hpa };

struct Contender {
  Score score;
  render::Track replicas;
};

struct BreakerTime {
  Duration not_closed{};
  Duration open{};
  /// A clean cycle on the way to closing counts for the faults of the last faulty one.
  std::array<Duration, enum_count<FaultKind>> by_fault{};
};

/// What a replay found for one target or pool. A pool has no stock HPA, and its tracks are in units of
/// capacity. The tracks and marks are empty unless details were asked for.
struct Findings {
  std::shared_ptr<const rules::ScalingPolicy> settings;
  /// Null for a target.
  std::shared_ptr<const rules::Pool> pool;
  Contender policy;
  std::optional<Contender> hpa;
  /// At the policy's replica-hours.
  std::optional<TunedHpa> tuned_hpa;
  /// Absent if the data has no counts.
  std::optional<Contender> actual;
  BreakerTime breaker;
  /// Under the policy, in their order.
  std::vector<Contender> variants;
  /// In replicas at full capacity.
  render::Track demand;
  /// Of the policy.
  render::Track ready;
  std::vector<render::Mark> marks;
  /// Those of the policy, in order. Where the model has single requests, they are of those that gave up.
  std::vector<Episode> episodes;
  /// Of each cycle, if the model has them.
  std::vector<std::pair<WallTime, Requests>> requests;
};

/// Sets one target's simulation beside the stock HPA and what really ran.
class Comparison {
 public:
  Comparison(Model model, bool detailed) : model_(model), detailed_(detailed) {}

  void observe(const Outcome& outcome, Rivals rivals);
  /// After the last cycle.
  void tune_hpa() { findings_.tuned_hpa = hpa_trial_.at_cost(findings_.policy.score.replica_hours); }
  const HpaTrial& hpa_trial() const { return hpa_trial_; }
  /// Call for the first cycle in which the target was gone.
  void retire(WallTime time);

  const Findings& findings() const { return findings_; }
  /// Whether its count has ever been read.
  bool has_run() const { return started_.has_value(); }
  /// When the figures begin, if there were cycles without a count before.
  std::optional<WallTime> late_start() const { return waited_ ? started_ : std::nullopt; }

 private:
  struct SignalMemory {
    /// The last valid reading.
    std::optional<double> value;
    bool seen = false;
  };

  /// One cycle of one or more workloads. Capacities are in parts.
  struct Sum {
    Score score;
    double capacity = 0;
    double ready = 0;

    /// Gives the workload's own score.
    Score add(const Workload& workload, Replicas before, const rules::Variant& variant, double hours);
  };

  struct Running {
    Replicas under_policy;
    StockHpa hpa;
    Workload under_hpa;
    std::optional<Workload> actual;
  };

  void observe_target(const Outcome& outcome, Rivals rivals);
  void run_hpa(const Outcome& outcome, Rivals rivals);
  void observe_pool(const Outcome& outcome);
  void tally(Contender& contender, const Sum& sum, const rules::Decision& decision) const;
  void note_episode(const Score& score);
  void time_breaker(const rules::Decision& decision);
  std::optional<double> read_demand(const Outcome& outcome);
  std::vector<StockHpa::Metric> read_metrics(const Outcome& outcome);
  void tally(Contender& contender, const Workload& workload, Replicas before,
             const rules::Decision& decision) const;

  Model model_;
  bool detailed_;
  Findings findings_;
  HpaTrial hpa_trial_;
  std::vector<SignalMemory> signals_;
  std::optional<double> demand_;
  std::optional<Running> running_;
  /// For each variant: its count under the policy, and the replicas that really ran.
  std::vector<std::pair<std::optional<Replicas>, std::optional<Workload>>> variants_;
  std::optional<WallTime> started_;
  bool waited_ = false;
  FaultSet last_faults_;
  /// With requests in place of replicas.
  Score by_requests_;
};

}  // namespace trimtab::replay
