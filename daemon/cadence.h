#pragma once

#include <optional>

#include "core/time.h"

namespace trimtab::daemon {

/// When cycles run. They are evaluated at multiples of the interval on the wall clock, so that two
/// instances read the same data; those that are missed are skipped.
class Cadence {
 public:
  struct Cycle {
    /// The time that its queries ask for.
    Moment time;
    /// How long from now they may take.
    Duration allowed;
  };

  Cycle begin(Moment now, Duration interval);
  /// From the end of a cycle to the start of the next.
  Duration wait(Moment now, Duration interval) const;

 private:
  std::optional<Moment> last_;
};

}  // namespace trimtab::daemon
