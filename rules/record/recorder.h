#pragma once

#include <map>
#include <memory>
#include <optional>

#include "rules/observation/answer.h"
#include "rules/record/recording.h"

namespace trimtab::rules {

/// The state of one record: screens each series of its query, and bridges faults with the last good value.
class Recorder {
 public:
  void step(const std::shared_ptr<const Record>& record, const QueryAnswer& answered, Moment now);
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
