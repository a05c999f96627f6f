#include "query/poller.h"

#include <algorithm>
#include <numeric>

#include "net/url.h"
#include "query/join.h"

namespace trimtab::query {

Poller::Poller(net::EventLoop& loop, Callbacks callbacks)
    : callbacks_(std::move(callbacks)), http_(loop), deadline_(loop), patience_(loop) {}

// The quickest go first, and those that hung take turns at the end.
bool Poller::Pace::goes_before(const Pace& other) const {
  if (hung != other.hung) {
    return other.hung;
  }
  return hung ? sent_at < other.sent_at : latency < other.latency;
}

void Poller::configure(config::Prometheus source, rules::Rules rules) {
  std::unordered_map<std::string, Pace> known;
  for (std::size_t request = 0; request < paces_.size(); ++request) {
    known.emplace(plan_.requests[request].promql, paces_[request]);
  }
  source_ = std::move(source);
  rules_ = std::move(rules);
  plan_ = Plan(rules_);
  paces_.clear();
  for (const Plan::Request& request : plan_.requests) {
    paces_.push_back(known[request.promql]);
  }
}

void Poller::start_cycle(WallTime time, Duration allowed) {
  time_ = time;
  unfinished_ = plan_.requests.size();
  progress_.assign(unfinished_, {});
  unanswered_ = plan_.request_counts;
  std::vector<std::size_t> order(unfinished_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, [&](std::size_t left, std::size_t right) { return paces_[left].goes_before(paces_[right]); });
  queue_ = {};
  for (const std::size_t request : order) {
    queue_.add(request);
  }
  deadline_.start(order.empty() ? Duration::zero() : allowed, [this] { end_cycle(); });
  be_patient();
}

void Poller::be_patient() {
  send_more();
  patience_.start(std::clamp(source_.timeout / 10, Duration(1), Duration(1000)), [this] {
    queue_.lose_patience();
    be_patient();
  });
}

void Poller::send_more() {
  while (const auto request = queue_.take()) {
    send(*request);
  }
}

void Poller::send(std::size_t request) {
  net::ClientRequest message{
      .url = source_.url + "/api/v1/query",
      .headers = {"Accept: application/json"},
      .body = fmt::format("query={}&time={:.3f}&timeout={:.3f}",
                          net::percent_encode(plan_.requests[request].promql),
                          to_seconds(time_.time_since_epoch()), to_seconds(source_.timeout)),
      .timeout = source_.timeout,
      .size_limit = largest_reply};

  progress_[request].sent_at = std::chrono::steady_clock::now();
  progress_[request].transfer =
      http_.send(std::move(message), [this, request](const net::TransferResult& result) {
        queue_.ended(request);
        finish(request, parser_.parse(result));
        send_more();
        if (unfinished_ == 0) {
          end_cycle();
        }
      });
}

void Poller::finish(std::size_t request, const Reply& reply) {
  const Plan::Request& planned = plan_.requests[request];
  Progress& progress = progress_[request];
  progress.transfer.reset();
  --unfinished_;
  Latency latency{};
  if (const auto& sent_at = progress.sent_at) {
    latency = std::chrono::steady_clock::now() - *sent_at;
    paces_[request] = {
        .hung = !reply && latency > source_.timeout / 10, .latency = latency, .sent_at = *sent_at};
  }
  callbacks_.on_query(planned.promql, latency, reply ? nullptr : &reply.error());
  for (const auto& each : planned.joins) {
    progress.answers.push_back(join_series(reply, each));
  }
  const rules::Answers answers = [this](const rules::Query& query) -> const rules::Answer& {
    const Plan::Position position = plan_.positions.at(&query);
    return progress_[position.request].answers[position.join];
  };
  for (const std::size_t rule : planned.readers) {
    if (--unanswered_[rule] == 0) {
      callbacks_.on_rule(rule, answers);
    }
  }
}

void Poller::end_cycle() {
  deadline_.cancel();
  patience_.cancel();
  for (std::size_t request = 0; request < progress_.size(); ++request) {
    if (progress_[request].answers.empty()) {
      finish(request,
             breaker::fault(breaker::FaultKind::unreachable,
                            progress_[request].sent_at ? "no whole answer by the end of the cycle"
                                                       : "not sent: slow queries took the whole cycle"));
    }
  }
  progress_.clear();
  callbacks_.on_cycle_end();
}

}  // namespace trimtab::query
