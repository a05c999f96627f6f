#pragma once

#include <optional>

#include "breaker/jump.h"
#include "rules/target/context.h"
#include "rules/target/history.h"
#include "rules/target/inputs.h"

namespace trimtab::rules {

/// Turns one target's answers into readings, and remembers what that takes.
class Screening {
 public:
  /// One cycle's work: `next` gets the readings, and `previous` is null in the first.
  struct Cycle {
    const Inputs& inputs;
    const Decision* previous;
    Decision& next;
    const Context& context;

    /// At most one interval, so that a pause confirms nothing; zero if the cycle is being run again.
    Duration elapsed() const;
  };

  static void read_current(const Cycle& cycle);
  /// Everything else, with the bounds in force. `history` has to know of this cycle's `current`.
  void read_rest(const Cycle& cycle, const History* history);

 private:
  /// How far the workload is from having pods that report.
  enum class Pods : std::uint8_t { running, starting, none };

  Pods assess_pods(const Cycle& cycle, const History* history);
  void match_detectors(const Cycle& cycle);
  void read_signals(const Cycle& cycle, const History* history, Pods pods);
  void check_jumps(const Cycle& cycle, const History* history, Pods pods);

  /// In the order of the rule's signals.
  SmallVector<breaker::JumpDetector, 1> detectors_;
  /// When it was last at zero, or waiting for its first ready replica.
  std::optional<Instant> last_without_pods_;
};

}  // namespace trimtab::rules
