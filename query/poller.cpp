#include "query/poller.h"

#include <algorithm>
#include <numeric>

#include "net/url.h"
#include "query/join.h"

namespace trimtab::query {

Poller::Poller(net::EventLoop& loop, Callbacks callbacks)
    : callbacks_(std::move(callbacks)), http_(loop), deadline_(loop) {}

void Poller::configure(config::Prometheus source, rules::Rules rules) {
  source_ = std::move(source);
  rules_ = std::move(rules);
  plan_ = Plan(rules_);
  latencies_.assign(plan_.requests.size(), {});
}

void Poller::start_cycle(WallTime time, Duration allowed) {
  time_ = time;
  progress_.assign(plan_.requests.size(), {});
  unanswered_ = plan_.request_counts;
  in_flight_ = 0;
  // The quickest go first. Queries that hang can then fill every connection without starving the rest.
  queue_.resize(plan_.requests.size());
  std::iota(queue_.rbegin(), queue_.rend(), 0);
  std::ranges::stable_sort(queue_, std::greater(), [&](std::size_t request) { return latencies_[request]; });
  deadline_.start(queue_.empty() ? Duration::zero() : allowed, [this] { end_cycle(); });
  send_more();
}

void Poller::send_more() {
  while (in_flight_ < most_in_flight && !queue_.empty()) {
    send(queue_.back());
    queue_.pop_back();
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
  ++in_flight_;
  progress_[request].sent_at = std::chrono::steady_clock::now();
  progress_[request].transfer =
      http_.send(std::move(message), [this, request](const net::TransferResult& result) {
        --in_flight_;
        finish(request, parser_.parse(result));
        send_more();
        if (in_flight_ == 0) {
          end_cycle();
        }
      });
}

void Poller::finish(std::size_t request, const Reply& reply) {
  const Plan::Request& planned = plan_.requests[request];
  Progress& progress = progress_[request];
  progress.transfer.reset();
  // One that was never sent goes first next time.
  latencies_[request] =
      progress.sent_at ? std::chrono::steady_clock::now() - *progress.sent_at : Latency::zero();
  callbacks_.on_query(planned.promql, latencies_[request], reply ? nullptr : &reply.error());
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
