#include "replay/trace/history_trace.h"

#include <algorithm>

#include "query/load_reader.h"
#include "render/words.h"

namespace trimtab::replay {
namespace {

constexpr std::int64_t growth = 4;

class PieceFrame : public Frame {
 public:
  PieceFrame(const query::Plan& plan, const query::HistoryPiece& piece, int cycle)
      : plan_(plan), piece_(piece), cycle_(cycle) {}

  WallTime time() const override { return piece_.time_of(cycle_).wall; }
  rules::Answers answers(const rules::RuleId& rule) const override {
    return piece_.answers(plan_, rule, cycle_);
  }
  Origin origin(const rules::RuleId& /*rule*/, const rules::Query& /*query*/) const override {
    return Origin::recorded;
  }

 private:
  const query::Plan& plan_;
  const query::HistoryPiece& piece_;
  int cycle_;
};

}  // namespace

Result<void> HistoryTrace::play(const Period& period, const OnFrame& on_frame) {
  for (std::int64_t done = 0; done < period.cycles;) {
    const auto piece = piece_for({period.time_of(done), period.interval, period.cycles - done});
    if (!piece) {
      return forward_error(piece);
    }
    for (auto cycle = static_cast<int>((period.time_of(done) - piece->first.wall) / period.interval);
         cycle < piece->cycles && done < period.cycles; ++cycle, ++done) {
      if (!on_frame(PieceFrame(plan_, *piece, cycle))) {
        return {};
      }
    }
  }
  return {};
}

void HistoryTrace::teach(rules::LoadHistory& history) {
  query::LoadReader reader(std::move(history));
  while (const auto steps = reader.next()) {
    if (const auto piece = fetch_(reader.plan(), {steps->first, steps->interval, steps->count})) {
      reader.take(*piece);
    } else {
      reader.refuse(piece.error());
    }
  }
  history = std::move(reader.history());
}

// How many series there are is learnt on the way, so pieces start small, and shrink when one is refused.
Result<query::HistoryPiece> HistoryTrace::piece_for(const Period& rest) {
  const std::scoped_lock lock(mutex_);
  if (const auto kept = pieces_.lower_bound(rest.first); kept != pieces_.end()) {
    const query::HistoryPiece& piece = kept->second;
    if (piece.first.wall <= rest.first && piece.interval == rest.interval &&
        (rest.first - piece.first.wall) % rest.interval == Duration::zero()) {
      return piece;
    }
  }
  while (true) {
    const Period wanted{rest.first, rest.interval, std::min(length_, rest.cycles)};
    const auto piece = fetch_(plan_, wanted);
    if (piece) {
      const std::size_t series = piece->series_in_a_cycle();
      length_ = std::min<std::int64_t>({query::cycles_in_a_piece(series), length_ * growth, ceiling_});
      if (const std::size_t size = series * static_cast<std::size_t>(piece->cycles);
          kept_ + size <= (keep_ == Keep::all ? most_for_all : most_kept)) {
        kept_ += size;
        pieces_.emplace(wanted.last(), *piece);
      } else if (keep_ == Keep::all) {
        return fail(
            "the history has over {} samples, which is more than is kept; choose a shorter period, or "
            "queries with fewer series",
            most_for_all);
      }
      return *piece;
    }
    if (wanted.cycles == 1) {
      return fail("cannot read {} from Prometheus: {}", format_exact_time(wanted.first),
                  render::describe(piece.error()));
    }
    length_ = ceiling_ = std::max<std::int64_t>(wanted.cycles / growth, 1);
  }
}

}  // namespace trimtab::replay
