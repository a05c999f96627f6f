#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/time.h"
#include "query/source.h"

namespace trimtab::query {

/// How many queries one source should have under way: about as many as it answers in half its timeout. More
/// would only wait in its own queue, and time out there.
class ConcurrencyLimit {
 public:
  /// `ends` is when the cycle's answers stop being of use.
  void begin_cycle(const Prometheus& source, Instant now, Instant ends);
  std::size_t allowed(Instant now) const;
  /// What it was when the cycle began, unless the source has since asked for fewer.
  std::size_t standing() const { return std::min(limit_, most_); }

  void note_sent(std::size_t under_way) { cycle_.peak = std::max(cycle_.peak, under_way); }
  void note_answer(Duration latency, Instant now);
  /// `crowded_out` if the source was busy answering others.
  void note_timeout(bool crowded_out);
  /// The source has asked for fewer.
  void note_refusal(std::size_t under_way);
  void end_cycle(bool all_sent);

  bool has_answered() const { return cycle_.answers > 0; }
  /// So a query that it has not answered may just have been waiting behind the others.
  bool has_answered_slowly() const { return cycle_.slowest > patience_; }

 private:
  struct Cycle {
    Instant began;
    Instant ends;
    std::size_t peak = 0;
    std::size_t answers = 0;
    /// Each makes room for one more until the end of the cycle, so a source that has recovered is soon used
    /// in full.
    std::size_t quick_answers = 0;
    Instant answered_at;
    Duration latest{};
    Duration quickest = Duration::max();
    Duration slowest{};
    bool timed_out = false;
    bool crowded_out = false;
    bool refused = false;
  };

  /// How many answers it gives in that span, at the pace that it has had until `now`.
  std::size_t answers_in(Duration span, Instant now) const;

  std::size_t limit_ = SIZE_MAX;
  std::size_t most_ = 1;
  Duration timeout_{};
  Duration patience_{};
  Cycle cycle_;
};

}  // namespace trimtab::query
