#include "query/load_reader.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace trimtab::query {
namespace {

/// How many series there are is learnt on the way, so pieces start small, and grow and shrink by this factor.
constexpr int piece_factor = 4;
constexpr int first_length = 64;
/// A refusal of so few minutes is not one of the piece's size.
constexpr int shortest_piece = 16;

}  // namespace

LoadReader::LoadReader(rules::LoadHistory history)
    : history_(std::move(history)),
      next_(history_.first()),
      length_(
          std::min(cycles_in_a_piece(history_.target_count() * history_.queries().size()), first_length)) {
  plan_.add(history_.rule().id, history_.queries(), history_.essential());
}

std::optional<Steps> LoadReader::next() const {
  if (next_ >= history_.end()) {
    return std::nullopt;
  }
  return Steps{WallTime(std::chrono::minutes(next_)), std::chrono::minutes(1),
               static_cast<int>(std::min<rules::Minute>(length_, history_.end() - next_))};
}

void LoadReader::take(const HistoryPiece& piece) {
  was_unreachable_ = false;
  for (int step = 0; step < piece.cycles; ++step) {
    history_.learn(piece.answers(plan_, history_.rule().id, step), next_++);
  }
  length_ = std::min({cycles_in_a_piece(std::max(piece.series_in_a_cycle(), history_.target_count())),
                      length_ * piece_factor, ceiling_});
}

// A store may refuse a time that is beyond its retention, and still have the days after it.
void LoadReader::refuse(const Fault& fault) {
  const bool is_unreachable = fault.kind == FaultKind::unreachable;
  // Each timeout keeps the other rules waiting.
  const bool gives_up = std::exchange(was_unreachable_, is_unreachable) && is_unreachable;
  if (length_ > shortest_piece && !gives_up) {
    length_ = ceiling_ = std::max(length_ / piece_factor, shortest_piece);
    return;
  }
  history_.note_failure(fmt::format("{}: {}", name(fault.kind), fault.detail));
  const rules::Minute left = history_.end() - next_;
  next_ += left > 2 * rules::Minute{rules::minutes_in_an_hour} && !gives_up
               ? std::min<rules::Minute>(left / 2, rules::minutes_in_a_day)
               : left;
  ceiling_ = cycles_in_a_piece(1);
}

}  // namespace trimtab::query
