#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/time.h"
#include "net/event_loop.h"
#include "query/client.h"
#include "query/plan.h"
#include "query/reply.h"
#include "query/send_queue.h"
#include "rules/scheduler.h"

namespace trimtab::query {

using Latency = std::chrono::duration<double>;
/// Hears of each query that has ended. `failure` is null for one that was answered.
using QueryObserver = std::function<void(std::string_view promql, Latency latency, const Fault* failure)>;

/// Sends each distinct query of a cycle's rules once, and tells of each rule as soon as its answers are in.
class Poller {
 public:
  /// These may call only the poller's const members.
  struct Callbacks {
    QueryObserver on_query;
    /// The rule has its required answers. It is called again for each fallback's that comes later.
    std::function<void(const rules::RuleId& rule)> on_rule;
    std::function<void()> on_all_ended;
  };

  Poller(net::EventLoop& loop, Client& client, Callbacks callbacks);

  /// Only between cycles.
  void apply(const rules::RuleEdits& edits);
  /// Asks for the values at `time`. The rules have to last until the cycle ends.
  void start_cycle(Moment time, std::span<const rules::Rule* const> rules);
  /// Makes a fault of each query that has not ended.
  void give_up();
  /// Frees the answers, and cancels what is still under way.
  void end_cycle();

  bool all_ended() const { return unfinished_ == 0; }
  rules::CycleSource::Progress progress(const rules::RuleId& rule) const;
  /// Whether each required query of the rule gave a result.
  bool succeeded(const rules::RuleId& rule) const;
  /// The most series that any of those gave.
  std::size_t most_series(const rules::RuleId& rule) const;
  /// That of a query which has not ended is a fault.
  rules::Answers answers(const rules::RuleId& rule) const;
  const Plan& plan() const { return plan_; }

 private:
  struct Reader {
    const rules::RuleId* rule;
    const Plan::Needs* needs;
  };

  /// One request in this cycle.
  struct Attempt {
    SmallVector<Reader, 1> readers;
    Client::Call call;
    std::optional<std::chrono::steady_clock::time_point> sent_at;
    /// One for each grouping, once the request has ended.
    std::vector<rules::Answer> answers;
    /// Absent unless it gave a result.
    std::optional<std::size_t> series;
  };

  /// How a request fared when it was last sent.
  struct Pace {
    bool hung = false;
    Latency latency{};
    std::chrono::steady_clock::time_point sent_at;

    bool goes_before(const Pace& other) const;
  };

  void forget(const std::vector<RequestId>& requests);
  bool all_in(const std::vector<RequestId>& requests) const;
  void send_more();
  void start_slow_query_timer();
  void send(RequestId request);
  void finish(RequestId request, const Reply& reply);

  net::EventLoop& loop_;
  Callbacks callbacks_;
  Client& client_;
  net::Timer slow_query_timer_;
  rules::Answer not_yet_{Fault{FaultKind::unreachable, "no answer yet"}};
  Plan plan_;
  /// By request, like `attempts_`.
  std::vector<Pace> paces_;

  Moment time_;
  std::vector<Attempt> attempts_;
  /// By source, so that a dead one takes no room from the others.
  std::map<std::string, SendQueue> queues_;
  std::size_t unfinished_ = 0;
};

}  // namespace trimtab::query
