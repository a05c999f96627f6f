#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/time.h"
#include "net/event_loop.h"
#include "query/client.h"
#include "query/concurrency_limit.h"
#include "query/join.h"
#include "query/plan.h"
#include "query/reply.h"
#include "query/send_queue.h"
#include "rules/scheduler.h"

namespace trimtab::query {

using Latency = std::chrono::duration<double>;
/// Hears of each query that has ended. `failure` is null for one that was answered.
using QueryObserver = std::function<void(std::string_view promql, Latency latency, const Fault* failure)>;

/// Sends each distinct query of a cycle's rules once, and tells of each rule as soon as its answers are in.
/// Where a source cannot answer them all, the rules take turns.
class Poller {
 public:
  /// These may call only the poller's const members.
  struct Callbacks {
    QueryObserver on_query;
    /// The rule has its required answers. It is called again for each fallback's that comes later.
    std::function<void(const rules::RuleId& rule)> on_rule;
    std::function<void()> on_all_ended;
    /// How many queries of others a source has under way, which count towards its `max_concurrency`.
    std::function<std::size_t(const std::string& source)> others_under_way;
  };

  Poller(net::EventLoop& loop, Client& client, Callbacks callbacks);

  /// Only between cycles.
  void apply(const rules::RuleEdits& edits);
  /// Asks for the values at `time`, within `allowed`. The rules have to last until the cycle ends.
  void start_cycle(Moment time, Duration allowed, std::span<const rules::Rule* const> rules);
  /// Sends what there is room for.
  void send_more();
  /// Makes a fault of each query that has not ended, and learns from the cycle.
  void conclude();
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
  std::size_t under_way(const std::string& source) const;
  /// How many range queries the source can have under way at no cycle's expense.
  std::size_t room_for_ranges(const std::string& source) const;
  /// For each source that the cycle has queries for, whether it has answered any.
  std::map<std::string, bool> sources_that_answered() const;
  /// Of each source that has answered none of the cycle's queries, why; or `skipped`, if some had to wait.
  std::map<std::string, Fault> source_faults() const;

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
    /// Its rule is the first in line at its source, and so has its turn whatever comes of it.
    bool goes_first = false;
    /// The source has refused it once for being one too many.
    bool was_refused = false;
    /// One for each grouping, once the request has ended.
    std::vector<rules::Answer> answers;
    /// Absent unless it gave a result.
    std::optional<std::size_t> series;
  };

  /// How a request has fared.
  struct Record {
    /// The last cycle in which it had a fair chance.
    Instant turn = Instant::min();
    Duration latency{};
    /// It was sent and not answered, the last time that it was sent.
    bool missed = false;
    /// The same, and the source is not to blame.
    bool hung = false;
  };

  /// What goes to one source. They are kept apart, so that a dead one takes no room from the others.
  struct Lane {
    ConcurrencyLimit limit;
    /// Absent unless it has a part in the cycle.
    std::optional<SendQueue> queue;
    bool has_first_in_line = false;
    /// The end of the last pause that it has asked for.
    Instant throttled_until = Instant::min();
    /// Some queries found no room in this cycle, or in the last until this one has ended.
    bool is_overloaded = false;
    /// Of this cycle's queries: the first, unless a later one is `skipped`.
    std::optional<Fault> fault;
  };

  void forget(const std::vector<RequestId>& requests);
  std::pair<Instant, Duration> last_turn_and_latency(const Plan::Needs& needs) const;
  std::vector<SendQueue::Entry> line_up(std::span<const rules::Rule* const> rules);
  void enqueue(const std::vector<SendQueue::Entry>& entries);
  bool all_in(const std::vector<RequestId>& requests) const;
  void start_slow_query_timer();
  void send_more(const std::string& source, Lane& lane);
  void send(RequestId request);
  void take_reply(RequestId request, const Reply& reply);
  void take_miss(RequestId request, const Fault& fault, bool source_was_busy);
  void cut_off(RequestId request);
  void leave_out(RequestId request, std::string why);
  void mark_first_in_line(const Plan::Needs& needs, const std::string& source);
  void finish(RequestId request, const Reply& reply);
  Lane& lane_of(RequestId request) { return lanes_.at(plan_.request(request).source); }
  Duration age_of(RequestId request) const;
  Duration patience_with(RequestId request) const;

  net::EventLoop& loop_;
  Callbacks callbacks_;
  Client& client_;
  net::Timer slow_query_timer_;
  rules::Answer not_yet_{Fault{FaultKind::unreachable, "no answer yet"}};
  Plan plan_;
  /// Both are by request, like `attempts_`.
  std::vector<Record> records_;
  std::vector<RequestJoiner> joiners_;
  std::map<std::string, Lane> lanes_;

  Moment time_;
  Instant began_;
  Instant ends_;
  std::vector<Attempt> attempts_;
  std::size_t unfinished_ = 0;
};

}  // namespace trimtab::query
