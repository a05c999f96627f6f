#pragma once

#include <optional>

#include "core/fault.h"
#include "core/replicas.h"
#include "core/window.h"

namespace trimtab::breaker {

/// For how many cycles an accepted value is the measure of later ones.
inline constexpr int jump_memory_cycles = 20;

struct JumpSettings {
  /// Without one, nothing is a jump.
  std::optional<double> factor = 4;
  Duration confirm{};

  bool operator==(const JumpSettings&) const = default;
};

/// Doubts a value that is far from the recent ones, until it has lasted.
class JumpDetector {
 public:
  struct Sample {
    double value;
    /// The value that the present replicas are good for, where there are replicas.
    std::optional<double> carried;
    Instant time;
    /// Since the cycle before.
    Duration elapsed;
    /// How long a window would keep a low value from having any effect.
    Duration window{};
    /// How long a jump has to last, whatever `confirm` is.
    Duration at_least{};
    /// An earlier cycle has read the same sample, so it confirms nothing.
    bool is_repeat = false;
  };

  /// Call once a cycle, before the others.
  void advance(Instant now, Duration interval);

  /// Which way the sample jumps, if it does.
  std::optional<Direction> direction(const Sample& sample, const JumpSettings& settings) const;
  /// Accepts the sample, unless it is a jump that has yet to be confirmed.
  Verdict judge(const Sample& sample, const JumpSettings& settings);
  void accept(const Sample& sample);

 private:
  struct Pending {
    Direction direction;
    double first_value;
    /// Cycles with other faults add nothing.
    Duration lasted{};
  };

  const Pending& doubt(const Sample& sample, Direction way);
  bool confirmed(const Pending& jump, const Sample& sample, const JumpSettings& settings) const;
  std::optional<double> baseline(const Sample& sample, Direction direction) const;

  HighWindow<double> highest_;
  LowWindow<double> lowest_;
  std::optional<Pending> pending_;
  /// How many drops have begun, each within the memory of the one before.
  int dips_ = 0;
  Instant last_dip_;
};

}  // namespace trimtab::breaker
