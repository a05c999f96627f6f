#pragma once

#include <limits>
#include <vector>

#include "core/window.h"
#include "rules/policy/signal.h"
#include "rules/signal/interpretation.h"

namespace trimtab::rules {

/// Works out a queue's arrivals, and learns how many items a second one replica finishes.
class QueueWatch {
 public:
  struct Situation {
    double backlog;
    /// When that was sampled, as nearly as is known.
    Instant sampled_at;
    /// Items finished a second, over `range`.
    double completed;
    Duration range;
    Instant now;
    /// That and the age of a sample.
    Duration span;
    /// The replicas or units that were ready while that was measured.
    double fewest_ready;
    double most_ready;
  };

  QueueEstimate estimate(const Situation& situation, const Backlog& settings);
  /// The most that one replica is known to finish; 0 if nothing is.
  double throughput() const { return at_least_; }

 private:
  struct Sample {
    Instant time;
    double backlog;
  };

  /// Gives the items a second by which the backlog has grown over the range.
  double add_sample(const Situation& situation);
  /// The same, but for what came all at once.
  double lasting_growth() const;
  /// Workers can do at least what they have done. That they can do no more shows only in a backlog.
  void learn(const Situation& situation, double growth, double in_hand);

  std::vector<Sample> samples_;
  /// What one replica has lately finished. One bad sample stays in that for a span.
  LowWindow<double> finished_;
  /// What one replica finishes lies between these.
  double at_least_ = 0;
  double at_most_ = std::numeric_limits<double>::infinity();
};

}  // namespace trimtab::rules
