#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "core/time.h"
#include "net/event_loop.h"
#include "net/http_client.h"
#include "query/plan.h"
#include "query/reply.h"
#include "query/send_queue.h"
#include "rules/answer.h"

namespace trimtab::query {

inline constexpr std::size_t largest_reply = 64 * mebibyte;

/// Sends each distinct query once a cycle, and hands each rule its answers as soon as they are all in.
class Poller {
 public:
  using Latency = std::chrono::duration<double>;

  /// None of these may call back into the poller.
  struct Callbacks {
    /// `failure` is null for a query that was answered.
    std::function<void(std::string_view promql, Latency latency, const breaker::Fault* failure)> on_query;
    std::function<void(std::size_t rule_index, const rules::Answers& answers)> on_rule;
    std::function<void()> on_cycle_end;
  };

  Poller(net::EventLoop& loop, Callbacks callbacks);

  /// Only while idle, like `start_cycle`.
  void configure(config::Prometheus source, rules::Rules rules);
  /// Asks for the values at `time`. Whatever is not answered after `allowed` is a fault.
  void start_cycle(WallTime time, Duration allowed);

  bool idle() const { return !deadline_.running(); }

 private:
  struct Progress {
    net::HttpClient::Transfer transfer;
    std::optional<std::chrono::steady_clock::time_point> sent_at;
    /// One for each join, once the request has ended.
    std::vector<rules::Answer> answers;
  };

  /// How a request fared when it was last sent.
  struct Pace {
    bool hung = false;
    Latency latency{};
    std::chrono::steady_clock::time_point sent_at;

    bool goes_before(const Pace& other) const;
  };

  void send_more();
  void be_patient();
  void send(std::size_t request);
  void finish(std::size_t request, const Reply& reply);
  void end_cycle();

  Callbacks callbacks_;
  net::HttpClient http_;
  net::Timer deadline_;
  net::Timer patience_;
  ReplyParser parser_;

  config::Prometheus source_;
  rules::Rules rules_;
  Plan plan_;
  std::vector<Pace> paces_;

  WallTime time_;
  std::vector<Progress> progress_;
  SendQueue queue_;
  /// For each rule.
  std::vector<std::size_t> unanswered_;
  std::size_t unfinished_ = 0;
};

}  // namespace trimtab::query
