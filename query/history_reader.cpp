#include "query/history_reader.h"

#include <algorithm>
#include <bit>

#include "core/text.h"
#include "query/join.h"

namespace trimtab::query {

HistoryReader::HistoryReader(Client& client, const Plan& plan, Moment present, Duration interval)
    : client_(client), plan_(plan), present_(present), interval_(interval) {}

void HistoryReader::read(Order order) {
  // Each step of a shared piece is also a cycle of each of its readers, during which the loop does nothing
  // else.
  std::size_t width = std::max<std::size_t>(order.series, 1);
  for (const std::size_t request : plan_.jobs[order.job].required) {
    width = std::max(width, plan_.requests[request].readers.size());
  }
  // With a power of two, jobs of about the same width cut the past at the same places.
  const auto steps = static_cast<int>(
      std::bit_floor(std::clamp<std::size_t>(samples_in_a_piece / width, 1, most_steps_in_a_piece)));
  const int cycles = order.cycles;
  ask_from(walks_.insert(walks_.end(), Walk{std::move(order), steps}), cycles);
  run();
}

Steps HistoryReader::steps_of(Span span) const {
  return {time_of(span.oldest).wall, interval_, span.oldest - span.newest + 1};
}

void HistoryReader::ask_from(Walks::iterator walk, int oldest) {
  walk->span = {oldest, oldest - ((oldest - 1) % walk->steps_in_a_piece)};
  const Plan::Job& job = plan_.jobs[walk->order.job];
  for (const auto* requests : {&job.required, &job.standby}) {
    for (const std::size_t request : *requests) {
      const std::shared_ptr<Piece>& piece = walk->pieces[request] = piece_for(request, walk->span);
      if (!piece->ended()) {
        piece->waiting.push_back(walk);
        ++walk->missing;
      }
    }
  }
  if (walk->missing == 0) {
    ready_.push_back(walk);
  }
}

std::shared_ptr<HistoryReader::Piece> HistoryReader::piece_for(std::size_t request, Span span) {
  std::weak_ptr<Piece>& known = shared_[{request, span}];
  std::shared_ptr<Piece> piece = known.lock();
  if (!piece) {
    known = piece = std::make_shared<Piece>(Piece{request, span});
    pending_[next_ticket_] = piece;
    queues_[plan_.requests[request].source].add(next_ticket_++);
  }
  return piece;
}

void HistoryReader::run() {
  while (!ready_.empty()) {
    const Walks::iterator walk = ready_.back();
    ready_.pop_back();
    proceed(walk);
  }
  for (auto& [source, queue] : queues_) {
    while (const auto ticket = queue.take()) {
      Piece& piece = *pending_.at(*ticket);
      piece.call = client_.range(source, plan_.requests[piece.request].promql, steps_of(piece.span),
                                 std::bind_front(&HistoryReader::receive, this, *ticket));
    }
  }
}

void HistoryReader::receive(std::size_t ticket, RangeReply vectors) {
  const std::shared_ptr<Piece> piece = std::move(pending_.extract(ticket).mapped());
  const Plan::Request& request = plan_.requests[piece->request];
  queues_[request.source].ended(ticket);
  if (vectors) {
    series_seen_ += std::ranges::max_element(*vectors, {}, &InstantVector::size)->size();
    for (InstantVector& vector : *vectors) {
      const Reply reply(std::move(vector));
      std::ranges::transform(request.views, std::back_inserter(piece->answers.emplace_back()),
                             [&](const rules::SeriesGrouping& view) { return join_series(reply, view); });
    }
  } else {
    piece->failed.emplace(vectors.error());
  }
  for (const auto walk : std::exchange(piece->waiting, {})) {
    if (--walk->missing == 0) {
      ready_.push_back(walk);
    }
  }
  run();
}

void HistoryReader::proceed(Walks::iterator walk) {
  const std::optional<Fault> failure = play_span(*walk);
  if (!failure && walk->span.newest > 1) {
    ask_from(walk, walk->span.newest - 1);
    return;
  }
  walk->order.on_end(failure);
  walks_.erase(walk);
}

std::optional<Fault> HistoryReader::play_span(const Walk& walk) const {
  for (const std::size_t request : plan_.jobs[walk.order.job].required) {
    if (const auto& failed = walk.pieces.at(request)->failed) {
      const Fault& fault = *failed->failure();
      return Fault{fault.kind,
                   fmt::format("{}, for {}", fault.detail, printable(plan_.requests[request].promql))};
    }
  }
  for (int ago = walk.span.oldest; ago >= walk.span.newest; --ago) {
    const auto answers = [&](const rules::Query& query) -> const rules::Answer& {
      const Plan::Position position = plan_.positions.at(&query);
      const Piece& piece = *walk.pieces.at(position.request);
      return piece.failed
                 ? *piece.failed
                 : piece.answers[static_cast<std::size_t>(walk.span.oldest - ago)][position.grouping];
    };
    walk.order.on_cycle(answers, time_of(ago));
  }
  return std::nullopt;
}

}  // namespace trimtab::query
