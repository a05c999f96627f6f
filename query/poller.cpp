#include "query/poller.h"

#include <algorithm>
#include <numeric>

#include "query/join.h"

namespace trimtab::query {
namespace {

/// A query that takes longer than this is slow.
Duration patience_with(const Prometheus& source) {
  return source.timeout / 10;
}

}  // namespace

Poller::Poller(net::EventLoop& loop, Client& client, Callbacks callbacks)
    : callbacks_(std::move(callbacks)), client_(client), patience_(loop) {}

// The quickest go first, and those that hung take turns at the end.
bool Poller::Pace::goes_before(const Pace& other) const {
  if (hung != other.hung) {
    return other.hung;
  }
  return hung ? sent_at < other.sent_at : latency < other.latency;
}

void Poller::configure(rules::Policy policy) {
  std::map<std::pair<std::string, std::string>, Pace> known;
  for (std::size_t request = 0; request < paces_.size(); ++request) {
    known[{plan_.requests[request].source, plan_.requests[request].promql}] = paces_[request];
  }
  policy_ = std::move(policy);
  plan_ = Plan(policy_);
  paces_.clear();
  for (const Plan::Request& request : plan_.requests) {
    paces_.push_back(known[{request.source, request.promql}]);
  }
}

void Poller::start_cycle(Moment time) {
  time_ = time;
  unfinished_ = plan_.requests.size();
  progress_.assign(unfinished_, {});
  std::vector<std::size_t> order(unfinished_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, [&](std::size_t left, std::size_t right) { return paces_[left].goes_before(paces_[right]); });
  queues_.clear();
  for (const std::size_t request : order) {
    queues_[plan_.requests[request].source].add(request);
  }
  if (!all_ended()) {
    start_slow_query_timer();
  }
}

void Poller::start_slow_query_timer() {
  send_more();
  Duration shortest = std::chrono::seconds(1);
  for (const auto& [name, source] : client_.sources()) {
    shortest = std::min(shortest, patience_with(source));
  }
  patience_.start(std::max(shortest, Duration(1)), [this] {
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

void Poller::send(std::size_t request) {
  const Plan::Request& planned = plan_.requests[request];
  progress_[request].sent_at = std::chrono::steady_clock::now();
  progress_[request].call =
      client_.instant(planned.source, planned.promql, time_, [this, request](const Reply& reply) {
        queues_[plan_.requests[request].source].ended(request);
        finish(request, reply);
        send_more();
      });
}

void Poller::finish(std::size_t request, const Reply& reply) {
  const Plan::Request& planned = plan_.requests[request];
  Progress& progress = progress_[request];
  progress.call.reset();
  Latency latency{};
  if (const auto& sent_at = progress.sent_at) {
    latency = std::chrono::steady_clock::now() - *sent_at;
    paces_[request] = {.hung = !reply && latency > patience_with(client_.sources().at(planned.source)),
                       .latency = latency,
                       .sent_at = *sent_at};
  }
  callbacks_.on_query(planned.promql, latency, reply ? nullptr : &reply.error());
  progress.series = reply ? std::optional(reply->size()) : std::nullopt;
  for (const rules::SeriesGrouping& view : planned.views) {
    progress.answers.push_back(join_series(reply, view));
  }
  for (const std::size_t job : planned.readers) {
    if (has_answers(job)) {
      callbacks_.on_job(job);
    }
  }
  if (--unfinished_ == 0) {
    patience_.cancel();
    callbacks_.on_all_ended();
  }
}

void Poller::give_up() {
  for (std::size_t request = 0; request < progress_.size(); ++request) {
    if (progress_[request].answers.empty()) {
      finish(request, make_fault(FaultKind::unreachable,
                                 progress_[request].sent_at ? "no whole answer by the end of the cycle"
                                                            : "not sent: slow queries took the whole cycle"));
    }
  }
}

bool Poller::all_in(const std::vector<std::size_t>& requests) const {
  return std::ranges::none_of(requests,
                              [&](std::size_t request) { return progress_[request].answers.empty(); });
}

bool Poller::succeeded(std::size_t job) const {
  return std::ranges::all_of(plan_.jobs[job].required,
                             [&](std::size_t request) { return progress_[request].series.has_value(); });
}

std::size_t Poller::most_series(std::size_t job) const {
  std::size_t most = 0;
  for (const std::size_t request : plan_.jobs[job].required) {
    most = std::max(most, progress_[request].series.value_or(0));
  }
  return most;
}

const rules::Answer& Poller::answer(const rules::Query& query) const {
  const Plan::Position position = plan_.positions.at(&query);
  const std::vector<rules::Answer>& answers = progress_[position.request].answers;
  return answers.empty() ? not_yet_ : answers[position.grouping];
}

}  // namespace trimtab::query
