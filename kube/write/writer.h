#pragma once

#include <deque>
#include <functional>
#include <map>
#include <unordered_map>

#include "kube/workloads/workloads.h"
#include "kube/write/patch.h"
#include "kube/write/write_queue.h"
#include "rules/write/write_planner.h"

namespace trimtab::kube {

/// Writes counts, a few at a time.
class Writer {
 public:
  struct Callbacks {
    /// Asked before each request.
    std::function<bool()> may_write;
    /// Once for each order, and never during `write`.
    std::function<void(const TargetId& target, const rules::WriteResult& result)> on_end;
  };

  Writer(net::EventLoop& loop, Client& client, Workloads& workloads, Callbacks callbacks);

  void write(const rules::WriteOrder& order);
  /// Drops all that has not ended, and gives its targets.
  std::vector<TargetId> cancel();
  /// Drops the target's write, waiting or under way, and says whether it had one. `on_end` does not hear of
  /// it. A request that has been sent may still take effect.
  bool cancel(const TargetId& target);

 private:
  struct Job {
    Job(net::EventLoop& loop, rules::WriteOrder wanted, WriteQueue::Ticket own_ticket);

    rules::WriteOrder order;
    WriteQueue::Ticket ticket;
    Instant expires;
    /// Yet to be made.
    std::deque<Patch> patches;
    bool has_written = false;
    /// At the first of them.
    int attempts = 0;
    std::uint32_t conflicts = 0;
    /// By a RoleBasedGroup's webhook. They use up no attempt.
    int refusals = 0;
    net::Timer pause;
    Client::Call call;
  };

  struct TargetHash {
    std::size_t operator()(const TargetId& target) const;
  };

  void start_soon();
  void start_more();
  void begin(Job* job);
  void send(Job* job);
  void take_reply(Job* job, const ApiReply& reply);
  void take_reread(Job* job, const ApiReply& reply);
  void drop(Job* job);
  void finish(Job* job, rules::WriteResult result);

  net::EventLoop& loop_;
  Client& client_;
  Workloads& workloads_;
  Callbacks callbacks_;
  std::map<WriteQueue::Ticket, Job> jobs_;
  WriteQueue queue_;
  WriteQueue::Ticket next_ticket_ = 0;
  /// When there was last a costly failure.
  Instant hung_at_ = Instant::min();
  std::unordered_multimap<TargetId, Job*, TargetHash> by_target_;
  net::Timer start_;
  net::Timer patience_;
};

}  // namespace trimtab::kube
