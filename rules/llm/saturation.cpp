#include "rules/llm/saturation.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ranges>
#include <utility>
#include <vector>

namespace trimtab::rules {
namespace {

constexpr Duration usual_startup = std::chrono::minutes(5);
constexpr int cycles_in_a_round = 4;
/// The share of a replica's capacity that the planned demand may take.
constexpr double planned_share = 0.94;
/// A scale-down puts at most so many times the load on a replica that one has been seen to carry.
constexpr double furthest_step = 1.5;
/// A learned size is left alone within this share, so that noise does not swap variants.
constexpr double size_slack = 0.1;
constexpr double largest_size = 100;

const Signal& signal_of(const Pool& pool) {
  return pool.policy.signals.front();
}

bool has_counters(const VariantPods& own) {
  return std::ranges::any_of(own.pods, [](const EnginePod& pod) { return pod.tokens.has_value(); });
}

double capacity_of(std::span<const VariantFacts> variants, Replicas VariantFacts::* count) {
  double sum = 0;
  for (const VariantFacts& facts : variants) {
    sum += facts.*count * facts.size;
  }
  return sum;
}

/// Of the pods that count no tokens though they may be at work. What they carry is not known, so they stay.
double capacity_without_counters(std::span<const VariantPods> variants) {
  double sum = 0;
  for (const VariantPods& own : variants) {
    const auto lacking = std::ranges::count_if(
        own.pods, [](const EnginePod& pod) { return !pod.tokens || (pod.tokens == 0.0 && pod.running > 0); });
    sum += own.size * (own.silent + static_cast<double>(lacking));
  }
  return sum;
}

DemandWatch::Sample add_up(std::span<const VariantPods> variants, double at_gateway) {
  DemandWatch::Sample sum{.waiting = at_gateway};
  double pods = 0;
  for (const VariantPods& own : variants) {
    for (const EnginePod& pod : own.pods) {
      sum.served += pod.tokens.value_or(0);
      sum.finished += pod.finished;
      sum.running += pod.running;
      sum.waiting += pod.now.waiting;
      ++pods;
    }
  }
  sum.has_backlog = sum.waiting >= backlog_of_a_pod * pods;
  return sum;
}

}  // namespace

Duration history_to_learn_from(const Pool& pool) {
  Duration startup{};
  for (const Variant& variant : pool.variants) {
    startup = std::max(startup, variant.startup.value_or(usual_startup));
  }
  const Duration round = std::max(signal_of(pool).query.scrape_interval.value_or(Duration::zero()),
                                  cycles_in_a_round * pool.policy.interval);
  return DemandWatch::memory(startup, round) + startup;
}

void SaturationWatch::follow_counts(const Cycle& cycle) {
  const std::vector<Variant>& variants = cycle.pool.variants;
  std::erase_if(variants_, [&](const auto& entry) {
    return std::ranges::count(variants, entry.first, &Variant::target) == 0;
  });
  Replicas ready = 0;
  for (std::size_t index = 0; index < variants.size(); ++index) {
    const VariantFacts& facts = cycle.variants[index];
    variants_[variants[index].target].startup.observe(facts.current, facts.ready, cycle.now,
                                                      2 * cycle.pool.pending_timeout);
    ready += facts.ready;
  }
  if (ready > std::exchange(ready_, ready).value_or(ready)) {
    grown_at_ = cycle.now;
  }
}

// One pod's values change with each of its scrapes, where their sum may change in every cycle.
Pace SaturationWatch::pace_of(const Cycle& cycle, std::span<const VariantPods> pods) {
  const Duration interval = cycle.pool.policy.interval;
  const EnginePod& first =
      std::ranges::find_if(pods, [](const VariantPods& own) { return !own.pods.empty(); })->pods.front();
  clock_.weigh({first.tokens.value_or(first.now.kv), std::nullopt, cycle.now, interval,
                signal_of(cycle.pool).query.scrape_interval});
  Pace pace{cycle.now, std::min(cycle.now - learned_at_.value_or(cycle.now - interval), interval),
            std::max(clock_.scrape_interval(), cycles_in_a_round * interval)};
  for (const Variant& variant : cycle.pool.variants) {
    pace.startup = std::max(pace.startup, learned(cycle.pool, variant).startup);
  }
  return pace;
}

// The first sample that shows the load spread can be a round late, and a peak reaches back as far again.
bool SaturationWatch::is_settled(const Cycle& cycle, const Pace& pace) const {
  return (!grown_at_ || cycle.now - *grown_at_ >= 2 * pace.round) &&
         std::ranges::all_of(cycle.variants,
                             [](const VariantFacts& facts) { return facts.ready >= facts.current; });
}

void SaturationWatch::learn(const Cycle& cycle, std::span<const VariantPods> pods, const Pace& pace) {
  const auto learner = [&](std::size_t index) -> CapacityLearner& {
    return variants_.at(cycle.pool.variants[index].target).capacity;
  };
  bool is_plausible = true;
  for (std::size_t index = 0; index < pods.size(); ++index) {
    is_plausible = learner(index).is_plausible(pods[index].pods, pace) && is_plausible;
  }
  if (!is_plausible || pace.elapsed <= Duration::zero()) {
    return;
  }
  learned_at_ = cycle.now;
  for (std::size_t index = 0; index < pods.size(); ++index) {
    learner(index).learn(pods[index].pods, pace);
  }
  DemandWatch::Sample sample = add_up(pods, cycle.at_gateway.value_or(0));
  sample.is_settled = is_settled(cycle, pace);
  demand_.add(sample, pace);
  compare_variants(cycle, pods);
}

// Only variants that serve side by side are compared, since they then have the same kind of requests.
void SaturationWatch::compare_variants(const Cycle& cycle, std::span<const VariantPods> pods) {
  std::vector<Known*> serving;
  for (std::size_t index = 0; index < pods.size(); ++index) {
    Known& known = variants_.at(cycle.pool.variants[index].target);
    if (has_counters(pods[index]) && known.capacity.of_a_pod()) {
      serving.push_back(&known);
    }
  }
  std::ranges::stable_partition(serving, [](const Known* known) { return known->size.has_value(); });
  for (Known* known : serving) {
    const Known& anchor = *serving.front();
    const double size =
        anchor.size.value_or(1) * known->capacity.of_a_pod()->tokens / anchor.capacity.of_a_pod()->tokens;
    if (!known->size || std::abs((size / *known->size) - 1) > size_slack) {
      known->size = size;
    }
  }
}

double SaturationWatch::size_of(const Pool& pool, const Variant& variant) const {
  const auto own = variants_.find(variant.target);
  if (!pool.learns_sizes || own == variants_.end() || !own->second.size) {
    return static_cast<double>(variant.size.parts);
  }
  double smallest = *own->second.size;
  for (const Known& known : std::views::values(variants_)) {
    smallest = std::min(smallest, known.size.value_or(smallest));
  }
  return std::floor(std::min(*own->second.size / smallest, largest_size) * size_grain) / size_grain;
}

bool SaturationWatch::is_unproven(const Pool& pool, const Variant& variant) const {
  return pool.learns_sizes && has_tokens_ && demand_.demand().planned > 0 && !learned(pool, variant).capacity;
}

LearnedVariant SaturationWatch::learned(const Pool& pool, const Variant& variant) const {
  const auto own = variants_.find(variant.target);
  if (own == variants_.end()) {
    return {std::nullopt, variant.startup.value_or(usual_startup)};
  }
  std::optional<ReplicaCapacity> capacity = own->second.capacity.of_a_pod();
  if (capacity) {
    capacity->tokens *= signal_of(pool).saturation->pods_per_replica;
  }
  return {capacity, variant.startup.value_or(own->second.startup.measured().value_or(usual_startup))};
}

std::optional<SaturationEstimate> SaturationWatch::needed_for_demand(const Cycle& cycle,
                                                                     std::span<const VariantPods> pods,
                                                                     const Pace& pace) const {
  double parts = 0;
  double tokens = 0;
  double proven = 0;
  for (std::size_t index = 0; index < pods.size(); ++index) {
    const auto count = static_cast<double>(pods[index].pods.size());
    if (const auto each = variants_.at(cycle.pool.variants[index].target).capacity.of_a_pod()) {
      parts += count * pods[index].size;
      tokens += count * each->tokens;
      proven += count * each->tokens * each->confidence;
    }
  }
  if (tokens == 0) {
    return std::nullopt;
  }
  const auto& thresholds = signal_of(cycle.pool).saturation->thresholds;
  const double share = std::min(planned_share, share_of_capacity(thresholds ? thresholds->kv_goal() : 1));
  const auto [arriving, planned] = demand_.demand();
  // One replica can always be tried without, or a small pool would never shrink.
  const double one_fewer =
      capacity_of(cycle.variants, &VariantFacts::ready) - cycle.pool.policy.scale.smallest_replica;
  const double one_step = proven > 0 ? parts * arriving / (furthest_step * proven) : one_fewer;
  const double parts_a_token = parts / (share * tokens);
  const double kept = std::min(parts_a_token * demand_.worth_keeping(pace),
                               capacity_of(cycle.variants, &VariantFacts::current));
  return SaturationEstimate{std::max({parts_a_token * planned, std::min(one_step, one_fewer), kept}), false,
                            parts_a_token * arriving};
}

// A pool that may go to zero does so after its `idle_after`, whatever peaks it remembers.
bool SaturationWatch::is_idle(const Cycle& cycle, const DemandWatch::Sample& sum, const Pace& pace) {
  const bool has_work = sum.served > 0 || sum.running > 0 || sum.waiting > 0;
  idle_since_ = has_work ? std::nullopt : std::optional(idle_since_.value_or(cycle.now));
  return idle_since_ && cycle.now - *idle_since_ >= pace.round && cycle.pool.policy.allows_zero() &&
         std::ranges::all_of(cycle.pool.variants,
                             [](const Variant& variant) { return variant.policy.allows_zero(); });
}

SaturationEstimate SaturationWatch::by_learning(const Cycle& cycle, std::span<const VariantPods> pods,
                                                const Pace& pace, SaturationEstimate by_thresholds) {
  const bool is_counted = std::ranges::any_of(pods, has_counters);
  if (is_counted) {
    learn(cycle, pods, pace);
  }
  const std::optional<SaturationEstimate> learned = needed_for_demand(cycle, pods, pace);
  const DemandWatch::Sample sum = add_up(pods, cycle.at_gateway.value_or(0));
  if (is_idle(cycle, sum, pace) || !learned) {
    return by_thresholds;
  }
  const bool has_limits = signal_of(cycle.pool).saturation->thresholds.has_value();
  const double ready = capacity_of(cycle.variants, &VariantFacts::ready);
  // The limits ask for one more at a time, since they would multiply a queue into the count.
  const double bound = has_limits || !is_counted ? std::min(by_thresholds.needed, ready + 1) : 0;
  return {
      std::max({learned->needed, std::min(learned->needed + capacity_without_counters(pods), ready), bound}),
      sum.has_backlog || (has_limits && by_thresholds.saturated), learned->arriving};
}

tl::expected<SaturationEstimate, Fault> SaturationWatch::estimate(const Cycle& cycle) {
  const Saturation& settings = *signal_of(cycle.pool).saturation;
  follow_counts(cycle);
  const auto pods = read_engine_pods(cycle.pods, settings, cycle.pool.variants, cycle.variants);
  if (!pods) {
    if (capacity_of(cycle.variants, &VariantFacts::current) > 0 || !cycle.at_gateway ||
        pods.error().kind != FaultKind::empty) {
      return forward_error(pods);
    }
    demand_ = {};
    return SaturationEstimate{*cycle.at_gateway > 0 ? cycle.pool.policy.scale.smallest_replica : 0.0, false};
  }
  const Pace pace = pace_of(cycle, *pods);
  const bool just_grown = grown_at_ && cycle.now - *grown_at_ < 2 * pace.round;
  SaturationEstimate by_thresholds = estimate_by_thresholds(*pods, settings, just_grown);
  // A pod that has just woken is handed the gateway's whole queue, before its counters have a rate.
  if (just_grown && settings.has_gateway_queue) {
    const double ready = capacity_of(cycle.variants, &VariantFacts::ready);
    by_thresholds.needed = std::min(by_thresholds.needed, ready + 1);
  }
  if (cycle.at_gateway > 0.0) {
    by_thresholds.needed = std::max(by_thresholds.needed, capacity_of(cycle.variants, &VariantFacts::ready));
  }
  // Counters that have gone are bad data, and no ground for going by the thresholds alone.
  has_tokens_ = has_tokens_ || std::ranges::any_of(*pods, has_counters);
  return has_tokens_ ? by_learning(cycle, *pods, pace, by_thresholds) : by_thresholds;
}

}  // namespace trimtab::rules
