#include "query/history_reader.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"
#include "query/join.h"

namespace trimtab::query {
namespace {

RangeAnswers join_range(RangeReply vectors, const Plan::Request& request) {
  if (!vectors) {
    return {rules::Answer(vectors.error())};
  }
  RangeAnswers range;
  range.steps.reserve(vectors->size());
  for (InstantVector& vector : *vectors) {
    range.series = std::max(range.series, vector.size());
    range.steps.push_back(join_series(Reply(std::move(vector)), request));
  }
  return range;
}

}  // namespace

HistoryReader::HistoryReader(Client& client, const Plan& plan, Moment present, Duration interval)
    : client_(client), plan_(plan), present_(present), interval_(interval) {}

void HistoryReader::read(Order order) {
  const int cycles = order.cycles;
  ask_from(walks_.insert(walks_.end(), Walk{std::move(order)}), cycles);
  run();
}

void HistoryReader::give_up(const Fault& why) {
  pending_.clear();
  queues_.clear();
  for (const Walk& walk : std::exchange(walks_, {})) {
    walk.order.on_end(why);
  }
}

Steps HistoryReader::steps_of(Span span) const {
  return {time_of(span.oldest).wall, interval_, span.oldest - span.newest + 1};
}

void HistoryReader::ask_from(Walks::iterator walk, int oldest) {
  walk->span = {oldest, oldest - ((oldest - 1) % walk->order.cycles_in_a_piece)};
  for (const auto* requests : {&walk->order.required, &walk->order.optional}) {
    for (const RequestId request : *requests) {
      const std::shared_ptr<Fetch>& fetch = walk->fetches[request] = fetch_for(request, walk->span);
      if (!fetch->answers) {
        fetch->waiting.push_back(walk);
        ++walk->missing;
      }
    }
  }
  if (walk->missing == 0) {
    ready_.push_back(walk);
  }
}

std::shared_ptr<HistoryReader::Fetch> HistoryReader::fetch_for(RequestId request, Span span) {
  std::weak_ptr<Fetch>& known = shared_[{request, span}];
  std::shared_ptr<Fetch> fetch = known.lock();
  if (!fetch) {
    known = fetch = std::make_shared<Fetch>(Fetch{request, span});
    pending_[next_ticket_] = fetch;
    queues_[plan_.request(request).source].add(next_ticket_++);
  }
  return fetch;
}

void HistoryReader::run() {
  while (!ready_.empty()) {
    const Walks::iterator walk = ready_.back();
    ready_.pop_back();
    proceed(walk);
  }
  for (auto& [source, queue] : queues_) {
    while (const auto ticket = queue.take()) {
      Fetch& fetch = *pending_.at(*ticket);
      fetch.call = client_.range(source, plan_.request(fetch.request).promql, steps_of(fetch.span),
                                 std::bind_front(&HistoryReader::receive, this, *ticket));
    }
  }
}

void HistoryReader::receive(std::size_t ticket, RangeReply vectors) {
  const std::shared_ptr<Fetch> fetch = std::move(pending_.extract(ticket).mapped());
  const Plan::Request& request = plan_.request(fetch->request);
  queues_[request.source].ended(ticket);
  fetch->answers = std::make_shared<const RangeAnswers>(join_range(std::move(vectors), request));
  for (const auto walk : std::exchange(fetch->waiting, {})) {
    if (--walk->missing == 0) {
      ready_.push_back(walk);
    }
  }
  run();
}

void HistoryReader::proceed(Walks::iterator walk) {
  const std::optional<Fault> failure = deliver(*walk);
  if (!failure && walk->span.newest > 1) {
    ask_from(walk, walk->span.newest - 1);
    return;
  }
  walk->order.on_end(failure);
  walks_.erase(walk);
}

std::optional<Fault> HistoryReader::deliver(const Walk& walk) const {
  for (const RequestId request : walk.order.required) {
    if (const auto& failed = walk.fetches.at(request)->answers->failed) {
      const Fault& fault = *failed->failure();
      return Fault{fault.kind,
                   fmt::format("{}, for {}", fault.detail, printable(plan_.request(request).promql))};
    }
  }
  HistoryPiece piece{time_of(walk.span.oldest), interval_, steps_of(walk.span).count};
  for (const auto& [request, fetch] : walk.fetches) {
    piece.ranges.emplace(request, fetch->answers);
  }
  walk.order.on_piece(piece);
  return std::nullopt;
}

}  // namespace trimtab::query
