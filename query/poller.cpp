#include "query/poller.h"

#include <algorithm>

#include "query/join.h"

namespace trimtab::query {
namespace {

/// A query that takes longer than this is slow.
Duration patience_with(const Prometheus& source) {
  return source.timeout / 10;
}

}  // namespace

Poller::Poller(net::EventLoop& loop, Client& client, Callbacks callbacks)
    : loop_(loop), callbacks_(std::move(callbacks)), client_(client), slow_query_timer_(loop) {}

// The quickest go first, and those that hung take turns at the end.
bool Poller::Pace::goes_before(const Pace& other) const {
  if (hung != other.hung) {
    return other.hung;
  }
  return hung ? sent_at < other.sent_at : latency < other.latency;
}

void Poller::apply(const rules::RuleEdits& edits) {
  for (const rules::Rule& rule : edits.upserted) {
    forget(plan_.upsert(rule));
  }
  for (const rules::RuleId& rule : edits.removed) {
    forget(plan_.remove(rule));
  }
}

void Poller::forget(const std::vector<RequestId>& requests) {
  paces_.resize(plan_.id_limit());
  for (const RequestId request : requests) {
    paces_[request] = {};
  }
}

void Poller::start_cycle(Moment time, std::span<const rules::Rule* const> rules) {
  end_cycle();
  time_ = time;
  attempts_.resize(plan_.id_limit());
  std::vector<RequestId> order;
  for (const rules::Rule* rule : rules) {
    const Plan::Needs& needs = plan_.needs(rule->id);
    for (const auto* list : {&needs.required, &needs.fallbacks}) {
      for (const RequestId request : *list) {
        if (attempts_[request].readers.empty()) {
          order.push_back(request);
        }
        attempts_[request].readers.push_back({&rule->id, &needs});
      }
    }
  }
  std::ranges::stable_sort(
      order, [&](RequestId left, RequestId right) { return paces_[left].goes_before(paces_[right]); });
  for (const RequestId request : order) {
    queues_[plan_.request(request).source].add(request);
  }
  unfinished_ = order.size();
  if (!all_ended()) {
    start_slow_query_timer();
  }
}

void Poller::end_cycle() {
  slow_query_timer_.cancel();
  attempts_.clear();
  queues_.clear();
  unfinished_ = 0;
}

void Poller::start_slow_query_timer() {
  send_more();
  Duration shortest = std::chrono::seconds(1);
  for (const auto& [name, source] : client_.sources()) {
    shortest = std::min(shortest, patience_with(source));
  }
  slow_query_timer_.start(std::max(shortest, Duration(1)), [this] {
    for (auto& [source, queue] : queues_) {
      queue.lose_patience();
    }
    start_slow_query_timer();
  });
}

void Poller::send_more() {
  for (auto& [source, queue] : queues_) {
    while (const auto request = queue.take()) {
      send(*request);
    }
  }
}

void Poller::send(RequestId request) {
  const Plan::Request& planned = plan_.request(request);
  attempts_[request].sent_at = loop_.precise_now();
  attempts_[request].call =
      client_.instant(planned.source, planned.promql, time_, [this, request](const Reply& reply) {
        queues_[plan_.request(request).source].ended(request);
        finish(request, reply);
        send_more();
      });
}

void Poller::finish(RequestId request, const Reply& reply) {
  const Plan::Request& planned = plan_.request(request);
  Attempt& attempt = attempts_[request];
  attempt.call.reset();
  Latency latency{};
  if (const auto& sent_at = attempt.sent_at) {
    latency = loop_.precise_now() - *sent_at;
    paces_[request] = {.hung = !reply && latency > patience_with(client_.sources().at(planned.source)),
                       .latency = latency,
                       .sent_at = *sent_at};
  }
  callbacks_.on_query(planned.promql, latency, fault_of(reply));
  attempt.series = fault_of(reply) == nullptr ? std::optional(reply->size()) : std::nullopt;
  attempt.answers = join_series(reply, planned);
  for (const auto& [rule, needs] : attempt.readers) {
    if (all_in(needs->required)) {
      callbacks_.on_rule(*rule);
    }
  }
  if (--unfinished_ == 0) {
    slow_query_timer_.cancel();
    callbacks_.on_all_ended();
  }
}

void Poller::give_up() {
  for (RequestId request = 0; request < attempts_.size(); ++request) {
    if (const Attempt& attempt = attempts_[request]; !attempt.readers.empty() && attempt.answers.empty()) {
      finish(request, make_fault(FaultKind::unreachable,
                                 attempt.sent_at ? "no whole answer by the end of the cycle"
                                                 : "not sent: slow queries took the whole cycle"));
    }
  }
}

bool Poller::all_in(const std::vector<RequestId>& requests) const {
  return std::ranges::none_of(requests,
                              [&](RequestId request) { return attempts_[request].answers.empty(); });
}

rules::CycleSource::Progress Poller::progress(const rules::RuleId& rule) const {
  using Progress = rules::CycleSource::Progress;
  const Plan::Needs& needs = plan_.needs(rule);
  if (!all_in(needs.required)) {
    return Progress::waiting;
  }
  return all_in(needs.fallbacks) ? Progress::complete : Progress::all_but_fallbacks;
}

bool Poller::succeeded(const rules::RuleId& rule) const {
  return std::ranges::all_of(plan_.needs(rule).required,
                             [&](RequestId request) { return attempts_[request].series.has_value(); });
}

std::size_t Poller::most_series(const rules::RuleId& rule) const {
  std::size_t most = 0;
  for (const RequestId request : plan_.needs(rule).required) {
    most = std::max(most, attempts_[request].series.value_or(0));
  }
  return most;
}

rules::Answers Poller::answers(const rules::RuleId& rule) const {
  return plan_.answers(rule, [this](Plan::Position position) -> const rules::Answer& {
    const std::vector<rules::Answer>& joined = attempts_[position.request].answers;
    return joined.empty() ? not_yet_ : joined[position.grouping];
  });
}

}  // namespace trimtab::query
