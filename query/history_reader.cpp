#include "query/history_reader.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include <fmt/format.h>

#include "core/text.h"

namespace trimtab::query {
namespace {

/// Prometheus's own limit. A range takes longer than the one instant that `timeout` is meant for.
constexpr std::chrono::minutes range_timeout(2);
constexpr std::size_t most_ranges_of_a_tenant = 2;

RangeAnswers join_range(RangeReply vectors, const Plan::Request& request, RequestJoiner joiner) {
  if (!vectors) {
    return {rules::Answer(vectors.error())};
  }
  RangeAnswers range;
  range.steps.reserve(vectors->size());
  for (InstantVector& vector : *vectors) {
    range.series = std::max(range.series, vector.in_slices + vector.size());
    range.steps.push_back(joiner.finish(Reply(std::move(vector)), request));
  }
  return range;
}

}  // namespace

void HistoryReader::read(const rules::RuleId& rule, Order order) {
  const int cycles = order.cycles;
  ask_from(walks_.emplace(rule, Walk{std::move(order)}).first, cycles);
  run();
}

void HistoryReader::cancel(const rules::RuleId& rule) {
  if (const auto walk = walks_.find(rule); walk != walks_.end()) {
    release(walk);
    std::erase(ready_, walk);
    walks_.erase(walk);
  }
}

std::size_t HistoryReader::under_way(const std::string& source) const {
  const auto found = under_way_.find(source);
  return found != under_way_.end() ? found->second : 0;
}

void HistoryReader::note_end(const Fetch& fetch) {
  --lines_.at(fetch.line).under_way;
  --under_way_.at(fetch.line.first);
}

void HistoryReader::ask_from(Walks::iterator walk, int oldest) {
  auto& [order, own_oldest, newest, keys, missing] = walk->second;
  own_oldest = oldest;
  newest = oldest - ((oldest - 1) % order.cycles_in_a_piece);
  for (const auto* requests : {&order.required, &order.optional}) {
    for (const RequestId request : *requests) {
      const Key& key = keys.emplace_back(Key{request, plan_.request(request).revision,
                                             order.present.wall - (oldest * order.interval), order.interval,
                                             oldest - newest + 1});
      Fetch& fetch = fetches_[key];
      if (fetch.readers.empty()) {
        fetch.line = {plan_.request(request).source, plan_.request(request).tenant};
        lines_[fetch.line].waiting.push_back(key);
      }
      fetch.readers.push_back(walk);
      missing += fetch.answers ? 0 : 1;
    }
  }
  if (missing == 0) {
    ready_.push_back(walk);
  }
}

void HistoryReader::release(Walks::iterator walk) {
  for (const Key& key : std::exchange(walk->second.keys, {})) {
    Fetch& fetch = fetches_.at(key);
    std::erase(fetch.readers, walk);
    if (fetch.readers.empty()) {
      if (fetch.call) {
        note_end(fetch);
      }
      fetches_.erase(key);
    }
  }
}

void HistoryReader::run() {
  while (!ready_.empty()) {
    const Walks::iterator walk = ready_.back();
    ready_.pop_back();
    proceed(walk);
  }
  for (auto& [id, line] : lines_) {
    send_from(id, line);
  }
  std::erase_if(
      lines_, [](const auto& entry) { return entry.second.waiting.empty() && entry.second.under_way == 0; });
}

void HistoryReader::send_from(const LineId& id, Line& line) {
  const auto& [source, tenant] = id;
  for (; !line.waiting.empty(); line.waiting.pop_front()) {
    const auto fetch = fetches_.find(line.waiting.front());
    if (fetch == fetches_.end() || fetch->second.call || fetch->second.answers || fetch->second.line != id) {
      continue;
    }
    if (under_way(source) >= pacing_.room(source) ||
        (!tenant.empty() && line.under_way >= most_ranges_of_a_tenant)) {
      return;
    }
    send(fetch->first, fetch->second);
  }
}

void HistoryReader::send(const Key& key, Fetch& fetch) {
  const Prometheus& source = client_.sources().at(fetch.line.first);
  // With one query at a time, the cycles would have to wait for it.
  const Duration timeout =
      source.max_concurrency > 1 ? std::max<Duration>(source.timeout, range_timeout) : source.timeout;
  ++lines_.at(fetch.line).under_way;
  ++under_way_[fetch.line.first];
  const auto on_slice = [this, &fetch, request = key.request](const InstantVector& slice) {
    fetch.joiner.add_slice(slice, plan_.request(request));
  };
  fetch.call = client_.range(
      {fetch.line.first, plan_.request(key.request).promql, fetch.line.second},
      {key.first, key.interval, key.count}, timeout, std::bind_front(&HistoryReader::receive, this, key),
      RequestJoiner::takes_slices(plan_.request(key.request)) ? OnSlice(on_slice) : nullptr);
}

void HistoryReader::receive(Key key, RangeReply vectors) {
  Fetch& fetch = fetches_.at(key);
  const Client::Call call = std::move(fetch.call);
  note_end(fetch);
  fetch.answers = std::make_shared<const RangeAnswers>(
      join_range(std::move(vectors), plan_.request(key.request), std::move(fetch.joiner)));
  for (const auto walk : fetch.readers) {
    if (--walk->second.missing == 0) {
      ready_.push_back(walk);
    }
  }
  pacing_.on_query_end();
  run();
}

void HistoryReader::proceed(Walks::iterator walk) {
  const std::optional<Fault> failure = deliver(walk->second);
  release(walk);
  if (!failure && walk->second.newest > 1) {
    ask_from(walk, walk->second.newest - 1);
  } else {
    walks_.extract(walk).mapped().order.on_end(failure);
  }
}

std::optional<Fault> HistoryReader::deliver(const Walk& walk) const {
  const Order& order = walk.order;
  HistoryPiece piece{order.present + -(walk.oldest * order.interval), order.interval,
                     walk.oldest - walk.newest + 1};
  for (const Key& key : walk.keys) {
    piece.ranges.emplace(key.request, fetches_.at(key).answers);
  }
  for (const RequestId request : order.required) {
    if (const auto& failed = piece.ranges.at(request)->failed) {
      const Fault& fault = *failed->failure();
      return Fault{fault.kind,
                   fmt::format("{}, for {}", fault.detail, printable(plan_.request(request).promql))};
    }
  }
  order.on_piece(piece);
  return std::nullopt;
}

}  // namespace trimtab::query
