#include "replay/llm/vllm_replica.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace trimtab::replay {
namespace {

/// vLLM's default for `max_num_batched_tokens`.
constexpr std::int64_t chunk_tokens = 2048;
constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

}  // namespace

void give_up(std::deque<LlmRequest>& queue, double now, Duration patience, Requests& outcomes) {
  const auto first = std::ranges::find(queue, false, &LlmRequest::has_begun);
  const auto last = std::find_if(first, queue.end(), [&](const LlmRequest& request) {
    return now - request.arrived <= to_seconds(patience);
  });
  const auto count = static_cast<double>(last - first);
  outcomes.add({count, count, count});
  queue.erase(first, last);
}

void VllmReplica::add(const LlmRequest& request, double now) {
  now_ = std::max(now_, now);
  queue_.push_back(request);
}

void VllmReplica::run_until(double time, Requests& outcomes) {
  while (now_ < time && outstanding() > 0) {
    if (!queue_.empty()) {
      give_up(queue_, now_, settings_.patience, outcomes);
    }
    const auto prefilled = static_cast<double>(prefill(outcomes));
    now_ += ((prefilled / settings_.prefill_tokens_per_second) + settings_.step_seconds +
             (settings_.step_seconds_per_token * static_cast<double>(cached_))) /
            speed_;
    decode();
  }
}

bool VllmReplica::admit(Requests& outcomes) {
  if (queue_.empty() ||
      static_cast<double>(cached_ + queue_.front().prompt + std::ssize(batch_)) >= settings_.cache_tokens) {
    return false;
  }
  LlmRequest& request = batch_.emplace_back(Running{queue_.front(), never}).request;
  queue_.pop_front();
  if (!std::exchange(request.has_begun, true)) {
    outcomes.add({1, now_ - request.arrived > to_seconds(Requests::longest_good_wait) ? 1.0 : 0.0});
    counters_.prompt_tokens += static_cast<double>(request.prompt);
  }
  cached_ += request.prompt;
  left_to_prefill_ = request.prompt;
  return true;
}

std::int64_t VllmReplica::prefill(Requests& outcomes) {
  std::int64_t done = 0;
  while (done < chunk_tokens && (left_to_prefill_ > 0 || admit(outcomes))) {
    const std::int64_t chunk = std::min(left_to_prefill_, chunk_tokens - done);
    done += chunk;
    left_to_prefill_ -= chunk;
    if (left_to_prefill_ == 0) {
      batch_.back().last_step = step_ + batch_.back().request.answer;
      next_end_ = std::min(next_end_, batch_.back().last_step);
    }
  }
  return done;
}

void VllmReplica::decode() {
  const std::int64_t generated = std::ssize(batch_) - (left_to_prefill_ > 0 ? 1 : 0);
  cached_ += generated;
  counters_.generated_tokens += static_cast<double>(generated);
  if (++step_ >= next_end_) {
    next_end_ = never;
    counters_.finished += static_cast<double>(std::erase_if(batch_, [&](const Running& running) {
      const bool ends = running.last_step <= step_;
      cached_ -= ends ? running.request.prompt + running.request.answer : 0;
      next_end_ = std::min(next_end_, ends ? never : running.last_step);
      return ends;
    }));
  }
  while (static_cast<double>(cached_) > settings_.cache_tokens) {
    preempt_newest();
  }
}

void VllmReplica::preempt_newest() {
  auto [request, last_step] = batch_.back();
  batch_.pop_back();
  const std::int64_t generated = last_step == never ? 0 : request.answer - (last_step - step_);
  request.prompt += generated;
  request.answer -= generated;
  cached_ -= request.prompt;
  left_to_prefill_ = 0;
  queue_.push_front(request);
}

std::deque<LlmRequest> VllmReplica::shut_down() {
  std::erase_if(queue_, [](const LlmRequest& request) { return request.has_begun; });
  return std::move(queue_);
}

VllmMetrics VllmReplica::metrics() const {
  VllmMetrics now = counters_;
  now.kv = static_cast<double>(cached_) / settings_.cache_tokens;
  now.waiting = static_cast<double>(queue_.size());
  now.running = static_cast<double>(batch_.size());
  return now;
}

}  // namespace trimtab::replay
