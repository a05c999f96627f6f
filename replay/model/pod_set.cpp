#include "replay/model/pod_set.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>

#include "rules/target/recommendation.h"

namespace trimtab::replay {

PodSet::PodSet(Replicas count, Instant now, Timing timing) : count_(count), timing_(timing) {
  for (Replicas made = 0; made < count; ++made) {
    create(now, now - std::chrono::days(1));
  }
}

// Prometheus spreads its targets over the scrape interval.
void PodSet::create(Instant now, Instant ready_at) {
  const double phase = std::fmod(static_cast<double>(++created_) * std::numbers::phi, 1);
  pods_.push_back({.ready_at = ready_at,
                   .scrape_at = now + std::chrono::ceil<Duration>(phase * timing_.scrape_interval)});
}

Replicas PodSet::count_of_pods(const std::function<bool(const SimulatedPod&)>& which) const {
  return static_cast<Replicas>(
      std::ranges::count_if(pods_, [&](const SimulatedPod& pod) { return !pod.deleted_at && which(pod); }));
}

Replicas PodSet::ready(Instant now) const {
  return count_of_pods([now](const SimulatedPod& pod) { return pod.is_ready(now); });
}

void PodSet::roll_out(const Reaction::Rollout& rollout) {
  rollout_ = rollout;
  for (SimulatedPod& pod : pods_) {
    pod.is_old = true;
  }
}

void PodSet::remove(Replicas count, bool old, Instant now) {
  for (auto pod = pods_.rbegin(); pod != pods_.rend() && count > 0; ++pod) {
    if (!pod->deleted_at && pod->is_old == old) {
      pod->deleted_at = now;
      --count;
    }
  }
}

void PodSet::reconcile(Instant now) {
  std::erase_if(pods_, [&](const SimulatedPod& pod) {
    return pod.deleted_at && *pod.deleted_at < now - timing_.memory;
  });
  const auto is_new = [](const SimulatedPod& pod) { return !pod.is_old; };
  remove(count_of_pods(is_new) - count_, false, now);
  const Replicas available = count_of_pods(
      [&](const SimulatedPod& pod) { return pod.is_old || pod.ready_at + rollout_.min_ready <= now; });
  remove(available - count_, true, now);
  const Replicas old = count_of_pods(std::not_fn(is_new));
  const Replicas room = old > 0 ? count_ + rules::round_up(count_ * rollout_.surge) - old : count_;
  for (Replicas lacking = std::min(room, count_) - count_of_pods(is_new); lacking > 0; --lacking) {
    create(now, now + timing_.startup);
  }
}

}  // namespace trimtab::replay
