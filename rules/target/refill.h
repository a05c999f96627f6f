#pragma once

#include <algorithm>
#include <chrono>

#include "rules/target/facts.h"

namespace trimtab::rules {

/// How far back a signal's value reaches, as far as it is waited for.
inline Duration range_to_refill(const Signal& signal) {
  return std::min<Duration>(signal.query.range, std::chrono::hours(1));
}

/// A rate reads low until its whole range has samples again, as after a Prometheus has lost its disk. So for
/// that long after a gap, the count does not fall below what was recommended before it.
class Refill {
 public:
  /// Call once a cycle, when the signals have been read.
  void follow(const Screening& screening, Replicas recommended_before);
  /// For a gap before which nothing is known.
  void hold_all_until(Instant time);
  void merge(const Refill& past, Instant now);
  /// Until when a fall to that count has to wait.
  Instant bars_until(Replicas count) const {
    return std::max(count < latest_.floor ? latest_.ends : Instant::min(),
                    count < earlier_.floor ? earlier_.ends : Instant::min());
  }

 private:
  struct Hold {
    Instant ends = Instant::min();
    Replicas floor = 0;
  };

  void add(Hold hold, Instant now);

  /// Each ends by itself, so that gaps which keep coming do not keep an old peak for good.
  Hold latest_;
  Hold earlier_;
  /// The series are still missing, and the range has to fill from when they are back.
  bool awaits_series_ = false;
};

}  // namespace trimtab::rules
