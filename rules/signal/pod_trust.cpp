#include "rules/signal/pod_trust.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <numeric>
#include <vector>

namespace trimtab::rules {
namespace {

/// A series that no pod accounts for and that outlasts Prometheus's lookback is not one of a deleted pod.
constexpr std::chrono::minutes longest_caution(5);
/// Below this share of the usual load, a series is idle.
constexpr double idle_share = 0.1;

std::optional<TrustedPods> settled_pods(std::span<const PodSample> pods,
                                        const PodTrust::Situation& situation) {
  TrustedPods settled{TrustedPods::Basis::settled, 0, 0};
  for (const PodSample& pod : pods) {
    if (!situation.is_averaged || pod.ready_for >= situation.span) {
      settled.sum += pod.value;
      ++settled.pods;
    }
  }
  return settled.pods < pods.size() ? std::optional(settled) : std::nullopt;
}

}  // namespace

std::optional<TrustedPods> PodTrust::judge(std::span<const PodSample> pods, const Situation& situation) {
  if (pods.empty()) {
    return std::nullopt;
  }
  return pods.front().ready_for ? settled_pods(pods, situation) : least_loaded(pods, situation);
}

std::optional<TrustedPods> PodTrust::least_loaded(std::span<const PodSample> pods,
                                                  const Situation& situation) {
  const Instant now = situation.now;
  std::vector<double> values;
  std::ranges::transform(pods, std::back_inserter(values), &PodSample::value);
  std::ranges::sort(values);
  surplus_since_ = std::ssize(values) > std::max(situation.existing, situation.ready)
                       ? surplus_since_.value_or(now)
                       : std::optional<Instant>();
  const bool surplus_counts = surplus_since_ && now - *surplus_since_ >= longest_caution;
  // Overload can make every pod unready, and that must not hide it.
  const std::int64_t ready =
      std::max<std::int64_t>(situation.ready, 1) +
      (surplus_counts ? std::ssize(values) - std::max(situation.existing, situation.ready) : 0);

  // If more are idle than are in excess, some of the ready pods are, and then the busy ones are in doubt.
  const std::int64_t idle =
      std::ranges::upper_bound(values, idle_share * std::min(usual_load_, situation.goal)) - values.begin();
  const std::int64_t left_out = idle <= std::ssize(values) - ready ? idle : 0;
  if (std::ssize(values) - left_out > ready) {
    ready_beside_excess_.record(now, ready);
  }
  ready_beside_excess_.forget_up_to(
      now - (situation.is_averaged && !surplus_counts ? situation.span : Duration::zero()) - Duration(1));
  const std::int64_t trusted =
      std::min(ready_beside_excess_.extreme().value_or(std::ssize(values)), std::ssize(values) - left_out);
  const double sum = std::accumulate(values.begin() + left_out, values.begin() + left_out + trusted, 0.0);
  if (trusted == std::ssize(values) - left_out) {
    usual_load_ = trusted > 0 ? sum / static_cast<double>(trusted) : usual_load_;
    return std::nullopt;
  }
  return TrustedPods{TrustedPods::Basis::least_loaded, sum, static_cast<std::uint32_t>(trusted)};
}

}  // namespace trimtab::rules
