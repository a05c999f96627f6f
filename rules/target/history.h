#pragma once

#include <optional>
#include <vector>

#include "core/window.h"
#include "rules/target/decision.h"

namespace trimtab::rules {

/// Who changed a workload's count.
enum class Author : std::uint8_t {
  other,
  /// This instance or another.
  trimtab,
  own_hpa,
};

/// What was decided for one workload, and what the workload really did.
class History {
 public:
  History(Replicas current, Instant now);

  /// Takes in a good reading of the workload's count. `moved_at` is the cycle in which a change was made.
  std::optional<CountChange> observe(Replicas current, Instant now, Instant moved_at, Author author);
  /// Forgets what has become too old to matter.
  void advance(const Rule& rule, Instant now);
  /// Gives up on a move that `current` has not shown for `settle`.
  void expire_move(Duration settle, Instant now);
  /// Gives up on a move that is known not to have been made, and so will not show late.
  void fail_move();
  /// Gives a waiting move its whole `settle` again.
  void renew_move(Instant now) { moved_at_ = now; }
  /// Lets the workload's count stand, whatever was decided.
  void stand_at_current(Instant now);

  /// A count that the workload may not fall below for a scale-down window.
  void add_to_scale_down_window(Replicas count, Instant now) { highest_needs_.record(now, count); }
  /// A count that it may not rise above for a scale-up window.
  void add_to_scale_up_window(Replicas count, Instant now) { lowest_needs_.record(now, count); }
  void record_decision(Replicas desired, Instant now);

  Replicas current() const { return current_; }
  /// The count last decided on, unless that move is known to have failed.
  Replicas standing() const { return standing_; }
  /// The last count that `current` showed, drift aside.
  Replicas applied() const { return applied_; }
  /// The count from which a rate limit measures.
  Replicas applied_at(Instant time) const;
  const HighWindow<Replicas>& scale_down_window() const { return highest_needs_; }
  const LowWindow<Replicas>& scale_up_window() const { return lowest_needs_; }
  /// The scale-down window knows nothing before this: the target was new, or its window was shorter.
  Instant complete_since() const { return complete_since_; }

 private:
  struct Entry {
    Instant time;
    Replicas count;
  };

  bool was_asked_for(Replicas from, Replicas to) const;
  void supersede(Replicas standing, Instant now);

  Replicas current_;
  Replicas standing_;
  Replicas applied_;
  /// When `standing_` was published.
  Instant moved_at_;
  /// Earlier decisions that a lagging `current` may yet show.
  std::vector<Entry> superseded_;
  /// By how much each recent move changed `applied_`.
  std::vector<Entry> budget_spent_;
  HighWindow<Replicas> highest_needs_;
  LowWindow<Replicas> lowest_needs_;
  Instant complete_since_;
};

}  // namespace trimtab::rules
