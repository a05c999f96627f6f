#pragma once

#include <optional>
#include <vector>

#include "core/window.h"
#include "rules/llm/learned.h"
#include "rules/llm/pace.h"

namespace trimtab::rules {

/// Follows the tokens a second that are asked of a pool, and plans for what they may be one start-up later.
class DemandWatch {
 public:
  struct Sample {
    /// Tokens and requests a second.
    double served;
    double finished;
    /// Requests, in the pods and before them.
    double running;
    double waiting;
    bool has_backlog;
    /// No replica is loading, or has only just been given load.
    bool is_settled;
  };

  /// How long a peak is planned for.
  static Duration memory(Duration startup, Duration round);

  void add(const Sample& sample, const Pace& pace);
  TokenDemand demand() const { return demand_; }
  /// The demand for which replicas are kept, though none is added.
  double worth_keeping(const Pace& pace) const;

 private:
  struct Queue {
    Instant time;
    double waiting;
  };

  /// In requests a second, over the last round.
  double growth_of_queue(double waiting, const Pace& pace);
  double tokens_for(double requests_a_second, const Sample& sample, const Pace& pace) const;
  double follow_backlog(const Sample& sample, double growth, const Pace& pace);
  double deviation() const;
  double follow_peaks(const Sample& sample, const Pace& pace);

  std::vector<Queue> queue_;
  FadingMean served_;
  FadingMean finished_;
  FadingMean load_;
  std::optional<Instant> since_;

  struct Overload {
    Instant from;
    Instant until;
    /// The most that was seen to arrive.
    double load = 0;
  };
  std::optional<Overload> overload_;

  /// The end of the last backlog.
  Instant seen_since_ = Instant::min();
  FadingMean mean_;
  FadingMean square_;
  HighWindow<double> peaks_;
  HighWindow<double> plans_;
  TokenDemand demand_{};
};

}  // namespace trimtab::rules
