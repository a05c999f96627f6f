#pragma once

#include <optional>
#include <span>

#include "rules/llm/engine_pods.h"
#include "rules/llm/learned.h"
#include "rules/llm/pace.h"

namespace trimtab::rules {

/// So many waiting requests are a backlog, and no longer the few that wait for the next step of a batch.
inline constexpr double backlog_of_a_pod = 5;

/// The share of its capacity that a pod is thought to carry while so much of its cache is in use.
double share_of_capacity(double kv);

/// Learns how many tokens a second one pod of a variant carries.
class CapacityLearner {
 public:
  /// False if the pods claim so much more than they can carry that a counter must have misread.
  bool is_plausible(std::span<const EnginePod> pods, const Pace& pace);
  void learn(std::span<const EnginePod> pods, const Pace& pace);
  /// Absent until a pod has served something.
  std::optional<ReplicaCapacity> of_a_pod() const;

 private:
  /// Of one pod.
  struct Means {
    FadingMean tokens;
    FadingMean generated;
    FadingMean finished;
    FadingMean share;

    void add(std::span<const EnginePod> pods, Duration elapsed, Duration memory);
    double by_cache() const;
  };
  /// What the lengths of prompts and answers come to.
  struct Lengths {
    double tokens_a_request;
    double generated_share;

    bool is_like(const Lengths& other) const;
  };

  void follow_lengths();
  void watch_backlog(std::span<const EnginePod> pods, const Pace& pace);

  Means recent_;
  Means usual_;
  /// Those that `proven_` and `ceiling_` were seen with.
  std::optional<Lengths> lengths_;
  double proven_ = 0;
  /// What a pod served while requests piled up, however much cache it had left.
  std::optional<double> ceiling_;
  Instant ceiling_seen_;
  std::optional<Instant> backlog_since_;
  FadingMean in_backlog_;
  std::optional<Instant> implausible_since_;
};

}  // namespace trimtab::rules
