#include "rules/pool/saturation.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/text.h"

namespace trimtab::rules {
namespace {

/// 0.8 less 0.1 is not quite 0.7.
constexpr double share_slack = 1e-9;
/// A cache is at most full. Far above that, the value is a percentage or nonsense.
constexpr double highest_kv = 2;
constexpr double most_requests = 1e9;

struct Load {
  double kv = NAN;
  double waiting = 0;
};

struct Pod {
  Load now;
  Load peak;
  double running = 0;
  bool is_present = false;
  /// Its variant's.
  double size = 0;
};

void take(Pod& pod, std::string_view reading, double value) {
  if (reading == pod_reading::kv) {
    pod.now.kv = value;
    pod.is_present = true;
  } else if (reading == pod_reading::kv_peak) {
    pod.peak.kv = value;
  } else if (reading == pod_reading::waiting) {
    pod.now.waiting = value;
  } else if (reading == pod_reading::waiting_peak) {
    pod.peak.waiting = value;
  } else if (reading == pod_reading::running && value >= 0 && value <= most_requests) {
    pod.running = value;
  }
}

std::map<Labels, Pod> pods_in(const Answer& answer) {
  std::map<Labels, Pod> pods;
  for (const auto& [labels, values] : answer.series()) {
    Labels identity = labels;
    if (const auto reading = identity.extract(std::string(pod_reading::label))) {
      take(pods[identity], reading.mapped(), values.front());
    }
  }
  // A pod that has gone still has a peak, but no present value.
  std::erase_if(pods, [](const auto& entry) { return !entry.second.is_present; });
  return pods;
}

std::optional<Fault> fault_of(const Pod& pod) {
  for (const Load& load : {pod.now, pod.peak}) {
    for (const auto& [value, highest] : {std::pair(load.kv, highest_kv), {load.waiting, most_requests}}) {
      if (const auto verdict = breaker::judge(std::array{value}, {.highest = highest}); !verdict) {
        return verdict.error();
      }
    }
  }
  return std::nullopt;
}

/// The variant that a label names or, without one, the one whose name is the longest start of the pod's.
std::optional<std::size_t> variant_of(const Labels& labels, const Saturation& settings,
                                      std::span<const Variant> variants) {
  const auto label = labels.find(settings.variant_label.value_or("pod"));
  std::optional<std::size_t> found;
  for (std::size_t index = 0; label != labels.end() && index < variants.size(); ++index) {
    const Variant& variant = variants[index];
    if (settings.variant_label
            ? label->second == variant.target.name || label->second == variant.workload_name()
            : label->second.starts_with(variant.workload_name() + '-') &&
                  (!found || variants[*found].workload_name().size() < variant.workload_name().size())) {
      found = index;
    }
  }
  return found;
}

/// Each variant's pods that have good values, or why there is none at all.
tl::expected<std::vector<std::vector<Pod>>, Fault> sort_pods(const Answer& answer, const Saturation& settings,
                                                             std::span<const Variant> variants) {
  std::vector<std::vector<Pod>> by_variant(variants.size());
  std::optional<Fault> fault = Fault{FaultKind::empty, "no pod has a series for its KV cache"};
  for (auto& [labels, pod] : pods_in(answer)) {
    const auto variant =
        variants.size() == 1 && !settings.variant_label ? 0 : variant_of(labels, settings, variants);
    const auto own_fault =
        variant ? fault_of(pod)
                : Fault{FaultKind::ambiguous, fmt::format("no pod's label {} tells its variant",
                                                          quote(settings.variant_label.value_or("pod")))};
    if (own_fault) {
      fault = fault ? own_fault : std::nullopt;
      continue;
    }
    pod.size = variants[*variant].size.as_count();
    by_variant[*variant].push_back(pod);
    fault.reset();
  }
  if (fault) {
    return tl::unexpected(std::move(*fault));
  }
  return by_variant;
}

class SaturationModel {
 public:
  explicit SaturationModel(const Saturation& settings)
      : settings_(settings),
        kv_goal_(settings.kv_limit - settings.kv_spare),
        queue_goal_(settings.queue_limit - settings.queue_spare) {}

  struct Room {
    /// Capacities, of the pods that are saturated and of the others.
    double full = 0;
    double open = 0;
    /// What the load of the others takes, with the spares left.
    double taken = 0;

    bool is_short() const { return open == 0 || taken > open * (1 + share_slack); }
  };

  Room room(std::span<const Pod> pods, Load Pod::* which) const {
    Room room;
    Load sum{0, 0};
    for (const Pod& pod : pods) {
      const Load& load = pod.*which;
      const bool is_full = load.kv >= settings_.kv_limit || load.waiting >= settings_.queue_limit;
      (is_full ? room.full : room.open) += pod.size;
      sum = is_full ? sum : Load{sum.kv + (load.kv * pod.size), sum.waiting + (load.waiting * pod.size)};
    }
    room.taken = std::max(sum.kv / kv_goal_, sum.waiting / queue_goal_);
    return room;
  }

  /// A request that waits will take as much cache as one that runs, and a pod runs no more of them than now.
  double whole_need(std::span<const Pod> pods) const {
    double by_cache = 0;
    double by_queue = 0;
    for (const Pod& pod : pods) {
      const double requests = pod.running + pod.now.waiting;
      by_cache += pod.size * pod.now.kv * (pod.running > 0 ? requests / pod.running : 1) / kv_goal_;
      by_queue += pod.size * requests / (pod.running + queue_goal_);
    }
    return std::max(by_cache, by_queue);
  }

 private:
  const Saturation& settings_;
  double kv_goal_;
  double queue_goal_;
};

}  // namespace

tl::expected<SaturationEstimate, Fault> estimate_saturation(const Answer& answer, const Saturation& settings,
                                                            std::span<const Variant> variants,
                                                            std::span<const Replicas> ready,
                                                            bool just_grown) {
  auto by_variant =
      answer.failure() ? tl::unexpected(*answer.failure()) : sort_pods(answer, settings, variants);
  if (!by_variant) {
    return forward_error(by_variant);
  }
  std::vector<Pod> pods;
  double silent = 0;
  for (std::size_t index = 0; index < variants.size(); ++index) {
    // More series than ready replicas are from pods that have gone, or are going. Their load has moved on.
    std::vector<Pod>& own = (*by_variant)[index];
    std::ranges::stable_sort(own, std::greater(),
                             [](const Pod& pod) { return std::pair(pod.now.kv, pod.now.waiting); });
    const auto counted = std::min<std::ptrdiff_t>(std::ssize(own), ready[index]);
    pods.insert(pods.end(), own.begin(), own.begin() + counted);
    silent += static_cast<double>(ready[index] - counted) * variants[index].size.as_count();
  }
  if (pods.empty()) {
    return make_fault(FaultKind::empty, "no ready pod has a series");
  }
  const SaturationModel model(settings);
  const SaturationModel::Room peak = model.room(pods, &Pod::peak);
  if (!peak.is_short()) {
    // Pods that are full or silent keep their capacity, and one that is neither has to stay beside them.
    const double fixed = peak.full + silent;
    return SaturationEstimate{fixed + std::max(peak.taken, fixed > 0 ? 1.0 : 0.0), false};
  }
  const double reporting = peak.full + peak.open;
  // Just after a growth, a silent pod is one that has yet to be scraped.
  const bool grows = !just_grown || model.room(pods, &Pod::now).is_short();
  return SaturationEstimate{
      grows ? std::max(model.whole_need(pods), reporting + (just_grown ? 0 : silent) + 1) : reporting, true};
}

}  // namespace trimtab::rules
