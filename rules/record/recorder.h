#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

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
    std::shared_ptr<const Labels> labels;
    breaker::JumpDetector jumps;
    std::optional<double> last_good;
    Instant good_at;
    /// When the result last had it.
    Instant seen_at;
  };

  /// By packed labels.
  using Memories = std::map<std::string, Memory, std::less<>>;

  Memories::iterator find_or_add(std::string_view labels);
  void update_members(const Record& record, const Answer& answer, Instant now);

  Memories series_;
  std::shared_ptr<const Recording> recording_;
};

}  // namespace trimtab::rules
