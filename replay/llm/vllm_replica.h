#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "replay/llm/vllm_settings.h"
#include "replay/score/score.h"

namespace trimtab::replay {

/// Times are in seconds from the start of the simulation.
struct LlmRequest {
  double arrived;
  /// One that was preempted has what it had generated in its prompt, and has begun.
  std::int64_t prompt;
  std::int64_t answer;
  bool has_begun = false;
};

/// Takes those off the front that have waited for too long.
void give_up(std::deque<LlmRequest>& queue, double now, Duration patience, Requests& outcomes);

/// What vLLM exports of one engine.
struct VllmMetrics {
  double kv = 0;
  double waiting = 0;
  double running = 0;
  /// These three are counters.
  double prompt_tokens = 0;
  double generated_tokens = 0;
  double finished = 0;
};

/// One replica with continuous batching. It admits requests in order while its cache has room, prefills them
/// in chunks between the decode steps, and preempts the newest when the cache is full.
class VllmReplica {
 public:
  VllmReplica(const VllmReplicaSettings& settings, double speed) : settings_(settings), speed_(speed) {}

  /// It has to have run until the request's arrival, or until `now`.
  void add(const LlmRequest& request, double now);
  void run_until(double time, Requests& outcomes);
  /// Gives back those that have not begun.
  std::deque<LlmRequest> shut_down();

  std::size_t outstanding() const { return queue_.size() + batch_.size(); }
  VllmMetrics metrics() const;

 private:
  struct Running {
    LlmRequest request;
    /// The step in which its answer ends. It is not known while it is being prefilled.
    std::int64_t last_step;
  };

  /// Gives the tokens that it has prefilled.
  std::int64_t prefill(Requests& outcomes);
  bool admit(Requests& outcomes);
  void decode();
  void preempt_newest();

  VllmReplicaSettings settings_;
  double speed_;
  double now_ = 0;
  std::deque<LlmRequest> queue_;
  /// Oldest first. Only the last can have something left to prefill.
  std::vector<Running> batch_;
  std::int64_t left_to_prefill_ = 0;
  std::int64_t cached_ = 0;
  std::int64_t step_ = 0;
  /// No answer ends before this step.
  std::int64_t next_end_ = 0;
  VllmMetrics counters_;
};

}  // namespace trimtab::replay
