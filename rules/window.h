#pragma once

#include <optional>
#include <vector>

#include "core/target_id.h"
#include "core/time.h"

namespace trimtab::rules {

/// The highest count recorded in the recent past.
class Window {
 public:
  explicit Window(Instant start) : complete_since_(start) {}

  /// Drops what is `length` old or older.
  void advance(Instant now, Duration length);
  void record(Instant now, Replicas count);
  void lower_to(Replicas count);

  std::optional<Replicas> highest() const;
  /// When a count of at least `count` was last recorded.
  std::optional<Instant> last_at_least(Replicas count) const;
  /// Nothing is known of the time before this: the target was new, or its window was shorter.
  Instant complete_since() const { return complete_since_; }

 private:
  struct Entry {
    Instant time;
    Replicas count;
  };

  /// Oldest first, counts never rising: an entry that a later one tops can never be the highest again.
  std::vector<Entry> entries_;
  Instant complete_since_;
};

}  // namespace trimtab::rules
