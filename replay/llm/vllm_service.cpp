#include "replay/llm/vllm_service.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include <fmt/format.h>

namespace trimtab::replay {
namespace {

/// Of the logarithm of a length.
constexpr double length_deviation = 0.75;
/// A prompt or an answer takes at most this share of the cache, as a server's limit on the context sees to.
constexpr double longest_share = 0.25;

}  // namespace

void VllmService::set_ready(std::size_t variant, Replicas count, double speed) {
  auto has = std::ranges::count(pods_, variant, &Pod::variant);
  for (; has < count; ++has) {
    pods_.push_back({++created_, variant, VllmReplica(settings_.replica, speed)});
  }
  for (std::size_t index = pods_.size(); has > count;) {
    if (Pod& pod = pods_[--index]; pod.variant == variant) {
      std::ranges::copy(pod.replica.shut_down(), std::back_inserter(gateway_));
      pods_.erase(pods_.begin() + static_cast<std::ptrdiff_t>(index));
      --has;
    }
  }
  std::ranges::stable_sort(gateway_, {}, &LlmRequest::arrived);
  dispatch();
}

LlmRequest VllmService::make_request(double time) {
  const bool has_changed = settings_.change && time >= to_seconds(settings_.change->at);
  const RequestLengths& means = has_changed ? settings_.change->lengths : settings_.lengths;
  const auto draw = [&](double mean) {
    const double length = mean * std::exp(length_deviation * (normal_(random_) - (length_deviation / 2)));
    return std::llround(std::clamp(length, 1.0, longest_share * settings_.replica.cache_tokens));
  };
  return {time, draw(means.prompt), draw(means.answer)};
}

void VllmService::run_replicas(double time) {
  now_ = time;
  for (Pod& pod : pods_) {
    pod.replica.run_until(time, outcomes_);
  }
}

void VllmService::dispatch() {
  for (; !gateway_.empty() && !pods_.empty(); gateway_.pop_front()) {
    std::ranges::min_element(pods_, {}, [](const Pod& pod) {
      return pod.replica.outstanding();
    })->replica.add(gateway_.front(), now_);
  }
}

// The gaps between arrivals have no memory, so the one that passes the end can be drawn again.
void VllmService::run_until(Duration time, double load) {
  const double end = to_seconds(time);
  while (load > 0) {
    const double next = now_ + std::exponential_distribution(load)(random_);
    if (next >= end) {
      break;
    }
    run_replicas(next);
    gateway_.push_back(make_request(next));
    dispatch();
  }
  run_replicas(end);
  give_up(gateway_, now_, settings_.replica.patience, outcomes_);
}

std::string vllm_exposition(const std::string& pod, const VllmMetrics& metrics) {
  return fmt::format(
      "vllm:kv_cache_usage_perc{{{0}}} {1}\nvllm:num_requests_waiting{{{0}}} {2}\n"
      "vllm:num_requests_running{{{0}}} {3}\nvllm:prompt_tokens_total{{{0}}} {4}\n"
      "vllm:generation_tokens_total{{{0}}} {5}\nvllm:request_success_total{{{0},finished_reason=\"stop\"}} "
      "{6}\n",
      fmt::format(R"(engine="0",model_name="simulated",pod="{}")", pod), metrics.kv, metrics.waiting,
      metrics.running, metrics.prompt_tokens, metrics.generated_tokens, metrics.finished);
}

}  // namespace trimtab::replay
