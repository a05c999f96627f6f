#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/window.h"
#include "rules/policy/policy.h"
#include "rules/target/count_change.h"

namespace trimtab::rules {

/// Who changed a workload's count.
enum class Author : std::uint8_t {
  other,
  /// This instance or another.
  trimtab,
  own_hpa,
};

/// What was decided for one workload, and what the workload really did. A move is a decided change of the
/// count.
class History {
 public:
  /// How far one Prometheus server can be behind another: the default scrape interval.
  static constexpr std::chrono::minutes longest_echo{1};

  History(Replicas current, Instant now);

  /// Takes in a good reading of the workload's count. `moved_at` is the cycle in which a change was made.
  std::optional<CountChange> observe(Replicas current, Instant now, Instant moved_at, Author author);
  /// In its place for a shadow, each of whose moves counts as applied whatever the workload does.
  void observe_beside(Replicas real, Instant moved_at);
  /// A shadow is a shadow no longer. It goes on from the real count, which stands for a scale-down window.
  void take_over(Replicas real, Instant now);
  /// Whether that is a count which a decided scale-down has left since then, and so may be an old reading.
  bool is_echo(Replicas count, Instant since) const;
  /// Forgets what has become too old to matter.
  void advance(const ScalingPolicy& policy, Instant now);
  /// Gives up on a move that has not been applied for `settle`.
  void expire_move(Duration settle, Instant now);
  /// Gives up on a move that is known not to have been made, and so will not be applied late.
  void fail_move();
  /// Gives a waiting move its whole `settle` again.
  void renew_move(Instant now) { moved_at_ = now; }
  /// Takes the workload's count for the desired one, whatever was decided.
  void accept_current(Instant now);

  /// Takes in what a warm start has found about the time before this history began. It raises no count.
  void add_past(const History& past);

  /// A count that the workload may not go below for a scale-down window.
  void add_to_scale_down_window(Replicas count, Instant now) { scale_down_window_.record(now, count); }
  /// A count that it may not go above for a scale-up window.
  void add_to_scale_up_window(Replicas count, Instant now) { scale_up_window_.record(now, count); }
  void record_decision(Replicas desired, Instant now);

  Replicas current() const { return current_; }
  /// The count last decided on, unless that move is known to have failed.
  Replicas last_desired() const { return last_desired_; }
  /// The last count that `current` showed, drift aside.
  Replicas confirmed_replicas() const { return confirmed_; }
  /// The count from which a rate limit measures.
  Replicas confirmed_at(Instant time) const;
  const HighWindow<Replicas>& scale_down_window() const { return scale_down_window_; }
  const LowWindow<Replicas>& scale_up_window() const { return scale_up_window_; }
  /// The scale-down window knows nothing before this: the target was new, or its window was shorter.
  Instant complete_since() const { return complete_since_; }

 private:
  struct Entry {
    Instant time;
    Replicas count;
  };

  bool was_asked_for(Replicas from, Replicas to) const;
  void supersede(Replicas desired, Instant now);

  Replicas current_;
  Replicas last_desired_;
  Replicas confirmed_;
  /// When `last_desired_` was published.
  Instant moved_at_;
  /// Earlier decisions that a lagging `current` may yet show.
  std::vector<Entry> superseded_;
  /// The counts that recent scale-downs began at.
  std::vector<Entry> left_behind_;
  /// By how much each recent move changed `confirmed_`.
  std::vector<Entry> applied_moves_;
  HighWindow<Replicas> scale_down_window_;
  LowWindow<Replicas> scale_up_window_;
  Instant complete_since_;
};

}  // namespace trimtab::rules
