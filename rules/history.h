#pragma once

#include <optional>
#include <vector>

#include "rules/decision.h"
#include "rules/window.h"

namespace trimtab::rules {

/// What was decided for one workload, and what the workload really did.
class History {
 public:
  History(Replicas current, Instant now);

  void advance(const Rule& rule, Instant now);
  /// Takes in a good reading of the workload's count.
  std::optional<CountChange> observe(Replicas current, Instant now);
  /// Gives up on a move that `current` has not shown for `settle`.
  void expire_move(Duration settle, Instant now);
  /// Gives a waiting move its whole `settle` again.
  void renew_move(Instant now);
  /// Takes in the cycle's decision.
  void record(std::optional<Replicas> recommended, Replicas desired, Instant now);

  Replicas current() const { return current_; }
  /// The count last decided on, unless that move is known to have failed.
  Replicas standing() const { return standing_; }
  const Window& scale_down_window() const { return scale_down_window_; }

 private:
  struct Superseded {
    Instant time;
    Replicas count;
  };

  bool was_asked_for(Replicas from, Replicas to) const;

  Replicas current_;
  Replicas standing_;
  /// The last count that `current` showed, drift aside.
  Replicas applied_;
  /// When `standing_` was published.
  Instant moved_at_;
  /// Earlier decisions that a lagging `current` may yet show.
  std::vector<Superseded> superseded_;
  Window scale_down_window_;
};

}  // namespace trimtab::rules
