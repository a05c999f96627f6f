#include "query/concurrency_limit.h"

namespace trimtab::query {
namespace {

/// For a source that answers nothing, which may be dead and not overloaded.
constexpr std::size_t fewest_when_silent = 4;

}  // namespace

void ConcurrencyLimit::begin_cycle(const Prometheus& source, Instant now, Instant ends) {
  most_ = source.max_concurrency;
  timeout_ = source.timeout;
  patience_ = source.patience();
  cycle_ = {.began = now, .ends = ends};
}

std::size_t ConcurrencyLimit::answers_in(Duration span, Instant now) const {
  const Duration elapsed = std::max(now - cycle_.began, Duration(1));
  return static_cast<std::size_t>(static_cast<Duration::rep>(cycle_.answers) * span / elapsed);
}

std::size_t ConcurrencyLimit::allowed(Instant now) const {
  const std::size_t limit = std::min(standing() + cycle_.quick_answers, most_);
  const Duration left = cycle_.ends - now;
  if (cycle_.latest <= patience_) {
    return limit;
  }
  // What is cancelled at the end of the cycle is work that the source has done for nothing.
  return 2 * left <= cycle_.quickest
             ? 0
             : std::clamp<std::size_t>(answers_in(std::min(left, timeout_ / 2), now), 1, limit);
}

void ConcurrencyLimit::note_answer(Duration latency, Instant now) {
  ++cycle_.answers;
  cycle_.quick_answers += latency <= patience_ ? 1 : 0;
  cycle_.answered_at = now;
  cycle_.latest = latency;
  cycle_.quickest = std::min(cycle_.quickest, latency);
  cycle_.slowest = std::max(cycle_.slowest, latency);
}

void ConcurrencyLimit::note_timeout(bool crowded_out) {
  cycle_.timed_out = true;
  cycle_.crowded_out = cycle_.crowded_out || crowded_out;
}

void ConcurrencyLimit::note_refusal(std::size_t under_way) {
  limit_ = std::max<std::size_t>(under_way / 2, 1);
  cycle_.quick_answers = 0;
  cycle_.refused = true;
}

void ConcurrencyLimit::end_cycle(bool all_sent) {
  if (cycle_.refused) {
    return;
  }
  const std::size_t fitting = answers_in(timeout_ / 2, cycle_.answered_at);
  if (cycle_.crowded_out) {
    limit_ = std::max<std::size_t>(std::min(fitting, cycle_.peak), 1);
  } else if (has_answered()) {
    // Queries that are slow by themselves are answered no sooner for being few, so more are tried.
    const bool could_take_more = !all_sent && 4 * cycle_.slowest < 3 * timeout_;
    limit_ = std::max(standing() + (could_take_more ? 1 + (standing() / 8) : 0), fitting);
  } else if (cycle_.timed_out && cycle_.peak > fewest_when_silent) {
    limit_ = std::max(cycle_.peak / 4, fewest_when_silent);
  }
}

}  // namespace trimtab::query
