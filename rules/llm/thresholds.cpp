#include "rules/llm/thresholds.h"

#include <algorithm>

namespace trimtab::rules {
namespace {

/// 0.8 less 0.1 is not quite 0.7.
constexpr double share_slack = 1e-9;

struct Room {
  /// Capacities, of the pods that are saturated and of the others.
  double full = 0;
  double open = 0;
  /// What the load of the others takes, with the spares left.
  double taken = 0;

  bool is_short() const { return open == 0 || taken > open * (1 + share_slack); }
};

Room room_in(std::span<const VariantPods> variants, const Thresholds& limits,
             EnginePod::Load EnginePod::* which) {
  Room room;
  EnginePod::Load sum;
  for (const VariantPods& own : variants) {
    for (const EnginePod& pod : own.pods) {
      const auto [kv, waiting] = pod.*which;
      if (kv >= limits.kv_limit || waiting >= limits.queue_limit) {
        room.full += own.size;
      } else {
        room.open += own.size;
        sum = {sum.kv + (kv * own.size), sum.waiting + (waiting * own.size)};
      }
    }
  }
  room.taken = std::max(sum.kv / limits.kv_goal(), sum.waiting / limits.queue_goal());
  return room;
}

/// A request that waits will take as much cache as one that runs, and a pod runs no more of them than now. A
/// pod that has a queue and reports none running tells nothing of how many it can, and is tried with double.
double whole_need(std::span<const VariantPods> variants, const Thresholds& limits) {
  double by_cache = 0;
  double by_queue = 0;
  for (const VariantPods& own : variants) {
    for (const EnginePod& pod : own.pods) {
      const double requests = pod.running + pod.now.waiting;
      const double times_full = requests / (pod.running + limits.queue_goal());
      by_cache += own.size * pod.now.kv * (pod.running > 0 ? requests / pod.running : 1) / limits.kv_goal();
      by_queue += own.size * (pod.running > 0 ? times_full : std::min(times_full, 2.0));
    }
  }
  return std::max(by_cache, by_queue);
}

}  // namespace

SaturationEstimate estimate_by_thresholds(std::span<const VariantPods> variants, const Saturation& settings,
                                          bool just_grown) {
  const Thresholds limits = settings.thresholds.value_or(Thresholds());
  double silent = 0;
  for (const VariantPods& own : variants) {
    silent += own.silent * own.size;
  }
  const Room peak = room_in(variants, limits, &EnginePod::peak);
  if (!peak.is_short()) {
    // Pods that are full or silent keep their capacity, and one that is neither has to stay beside them.
    const double fixed = peak.full + silent;
    return {fixed + std::max(peak.taken, fixed > 0 ? 1.0 / settings.pods_per_replica : 0.0), false};
  }
  const double reporting = peak.full + peak.open;
  // Just after a growth, a silent pod is one that has yet to be scraped.
  const bool grows = !just_grown || room_in(variants, limits, &EnginePod::now).is_short();
  return {
      grows ? std::max(whole_need(variants, limits), reporting + (just_grown ? 0 : silent) + 1) : reporting,
      true};
}

}  // namespace trimtab::rules
