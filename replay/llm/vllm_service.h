#pragma once

#include <deque>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "core/replicas.h"
#include "replay/llm/vllm_replica.h"

namespace trimtab::replay {

/// The ready replicas of a model, behind a gateway that sends each request to the one with the fewest
/// outstanding, and that keeps the requests while there is none. Requests come at random.
class VllmService {
 public:
  struct Pod {
    /// It is never used again.
    int number;
    std::size_t variant;
    VllmReplica replica;
  };

  explicit VllmService(VllmReaction settings) : settings_(std::move(settings)), random_(settings_.seed) {}

  /// A scale-down takes the newest first, and they finish what they have begun.
  void set_ready(std::size_t variant, Replicas count, double speed);
  /// `time` is from the start, and `load` in requests a second.
  void run_until(Duration time, double load);

  std::span<const Pod> pods() const { return pods_; }
  double at_gateway() const { return static_cast<double>(gateway_.size()); }
  /// Of the requests that have begun or given up since the last call.
  Requests take_outcomes() { return std::exchange(outcomes_, {}); }

 private:
  LlmRequest make_request(double time);
  void run_replicas(double time);
  void dispatch();

  VllmReaction settings_;
  std::mt19937 random_;
  std::normal_distribution<> normal_;
  double now_ = 0;
  int created_ = 0;
  std::vector<Pod> pods_;
  std::deque<LlmRequest> gateway_;
  Requests outcomes_;
};

/// One pod's series as vLLM serves them, with the label `pod` that a scrape would add.
std::string vllm_exposition(const std::string& pod, const VllmMetrics& metrics);

}  // namespace trimtab::replay
