#pragma once

#include <map>
#include <memory>
#include <optional>

#include "rules/answer.h"
#include "rules/policy/record.h"

namespace trimtab::rules {

/// The memory of one record: screens each series of its query, and bridges faults with the last good value.
class Recorder {
 public:
  void run_cycle(const std::shared_ptr<const Record>& record, const Answers& answers, Moment now);

  /// Null before the first cycle.
  const std::shared_ptr<const Recording>& recording() const { return recording_; }

 private:
  struct Memory {
    breaker::JumpDetector jumps;
    std::optional<double> last_good;
    Instant good_at;
    /// When the result last had it.
    Instant seen_at;
  };

  void update_members(const Record& record, const Answer& answer, Instant now);

  std::map<Labels, Memory> series_;
  std::shared_ptr<const Recording> recording_;
};

}  // namespace trimtab::rules
