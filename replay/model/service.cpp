#include "replay/model/service.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <ranges>
#include <utility>

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_step = 5s;
/// Requests time out, so latency tells nothing of the load beyond this.
constexpr double saturated_utilization = 0.95;

}  // namespace

Service::Service(const Reaction& reaction, Replicas count, double load, Instant now, PodSet::Timing timing)
    : reaction_(reaction),
      timing_(timing),
      start_(now),
      now_(now - timing.memory),
      pods_(count, now_, timing),
      load_(load),
      queue_scrape_at_(now_ + (timing.scrape_interval / 3)) {
  for (SimulatedPod& pod : pods_.all()) {
    pod.requests = load / count * to_seconds(now_ - pod.ready_at);
    pod.cpu_seconds = pod.requests / reaction.capacity;
  }
  run_until(now);
}

void Service::advance(Instant time, double load) {
  run_until(time);
  load_ = load;
}

void Service::scale(Replicas count) {
  pods_.scale(count);
  pods_.reconcile(now_);
}

void Service::run_until(Instant time) {
  while (now_ < time) {
    if (reaction_.rollout && has_come(reaction_.rollout->at)) {
      pods_.roll_out(*std::exchange(reaction_.rollout, std::nullopt));
    }
    pods_.reconcile(now_);
    const Duration length = std::min(longest_step, time - now_);
    step(length);
    now_ += length;
  }
}

void Service::step(Duration length) {
  const Replicas ready = pods_.ready(now_);
  const double served = reaction_.is_queue() ? work_queue(length, ready) : load_;
  for (SimulatedPod& pod : pods_.all()) {
    if (!pod.deleted_at) {
      run_pod(pod, length, pod.is_ready(now_) ? served / ready : 0);
    } else if (reaction_.stale_markers && pod.scrape_at <= now_) {
      std::ranges::for_each(std::views::values(pod.series), &ScrapedSeries::mark_stale);
    }
  }
}

double Service::work_queue(Duration length, Replicas ready) {
  const double seconds = to_seconds(length);
  const double finished =
      now_ < start_ ? load_ : std::min(ready * reaction_.capacity, load_ + (backlog_ / seconds));
  for (; queue_scrape_at_ <= now_ + length; queue_scrape_at_ += timing_.scrape_interval) {
    const double passed = to_seconds(queue_scrape_at_ - now_);
    backlog_series_.add(queue_scrape_at_, std::round(backlog_ + ((load_ - finished) * passed)),
                        timing_.memory);
    completed_series_.add(queue_scrape_at_, completed_ + (finished * passed), timing_.memory);
  }
  backlog_ = std::max(backlog_ + ((load_ - finished) * seconds), 0.0);
  completed_ += finished * seconds;
  return finished;
}

double Service::latency_at(double utilization) const {
  const auto& slowdown = reaction_.slowdown;
  const bool is_slow = slowdown && has_come(slowdown->at) && !has_come(slowdown->until);
  return (reaction_.latency / (1 - std::min(utilization, saturated_utilization))) +
         (is_slow ? slowdown->latency : 0);
}

// cAdvisor tells of a pod's CPU from its start, and the pod of the rest once it is ready.
void Service::run_pod(SimulatedPod& pod, Duration length, double share) {
  const bool is_ready = pod.is_ready(now_);
  const double utilization = share / reaction_.capacity;
  const double cores = is_ready ? utilization : reaction_.startup_cpu;
  for (; pod.scrape_at <= now_ + length; pod.scrape_at += timing_.scrape_interval) {
    const double passed = to_seconds(pod.scrape_at - now_);
    const bool reads_zero = reaction_.counter_glitch && has_come(*reaction_.counter_glitch);
    reaction_.counter_glitch = reads_zero ? std::nullopt : reaction_.counter_glitch;
    const auto add = [&](Measure measure, double value) {
      pod.series[measure].add(pod.scrape_at, value, timing_.memory);
    };
    add(Measure::cpu, reads_zero ? 0 : pod.cpu_seconds + (cores * passed));
    if (is_ready) {
      add(Measure::requests, reads_zero ? 0 : pod.requests + (share * passed));
      add(Measure::utilization, utilization);
      add(Measure::latency, latency_at(utilization));
    }
  }
  pod.requests += share * to_seconds(length);
  pod.cpu_seconds += cores * to_seconds(length);
}

}  // namespace trimtab::replay
