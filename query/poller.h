#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "core/time.h"
#include "net/event_loop.h"
#include "query/client.h"
#include "query/plan.h"
#include "query/reply.h"
#include "query/send_queue.h"
#include "query/source.h"
#include "rules/answer.h"
#include "rules/policy/policy.h"

namespace trimtab::query {

using Latency = std::chrono::duration<double>;
/// Hears of each query that has ended. `failure` is null for one that was answered.
using QueryObserver = std::function<void(std::string_view promql, Latency latency, const Fault* failure)>;

/// Sends each distinct query once a cycle, and tells of each job as soon as its answers are in.
class Poller {
 public:
  /// These may call only the poller's const members.
  struct Callbacks {
    QueryObserver on_query;
    /// The job has its required answers. It is called again for each standby answer that comes later.
    std::function<void(std::size_t job)> on_job;
    std::function<void()> on_all_ended;
  };

  Poller(net::EventLoop& loop, Client& client, Callbacks callbacks);

  /// Only between cycles.
  void configure(rules::Policy policy);
  /// Asks for the values at `time`.
  void start_cycle(Moment time);
  /// Makes a fault of each query that has not ended.
  void give_up();
  /// Frees the answers.
  void end_cycle() { progress_.clear(); }

  bool all_ended() const { return unfinished_ == 0; }
  bool has_answers(std::size_t job) const { return all_in(plan_.jobs[job].required); }
  bool has_standby_answers(std::size_t job) const { return all_in(plan_.jobs[job].standby); }
  /// Whether each required query of the job gave a result.
  bool succeeded(std::size_t job) const;
  /// The most series that any query of the job gave.
  std::size_t most_series(std::size_t job) const;
  /// A fault, for a query that has not ended.
  const rules::Answer& answer(const rules::Query& query) const;

  const Plan& plan() const { return plan_; }

 private:
  struct Progress {
    Client::Call call;
    std::optional<std::chrono::steady_clock::time_point> sent_at;
    /// One for each view, once the request has ended.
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

  bool all_in(const std::vector<std::size_t>& requests) const;
  void send_more();
  void start_slow_query_timer();
  void send(std::size_t request);
  void finish(std::size_t request, const Reply& reply);

  Callbacks callbacks_;
  Client& client_;
  net::Timer patience_;
  rules::Answer not_yet_{Fault{FaultKind::unreachable, "no answer yet"}};

  rules::Policy policy_;
  Plan plan_;
  std::vector<Pace> paces_;

  Moment time_;
  std::vector<Progress> progress_;
  /// By source, so that a dead one takes no room from the others.
  std::map<std::string, SendQueue> queues_;
  std::size_t unfinished_ = 0;
};

}  // namespace trimtab::query
