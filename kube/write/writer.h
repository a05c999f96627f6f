#pragma once

#include <deque>
#include <functional>
#include <list>
#include <unordered_map>

#include "kube/workloads/workloads.h"
#include "kube/write/patch.h"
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

  void write(rules::WriteOrder order);
  /// Drops all that has not ended, and gives its targets.
  std::vector<TargetId> cancel();
  /// Drops the target's write, waiting or under way, and says whether it had one. `on_end` does not hear of
  /// it. A request that has been sent may still take effect.
  bool cancel(const TargetId& target);

 private:
  struct Job {
    Job(net::EventLoop& loop, rules::WriteOrder wanted);

    rules::WriteOrder order;
    Instant expires;
    bool has_begun = false;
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
  using Jobs = std::list<Job>;

  struct TargetHash {
    std::size_t operator()(const TargetId& target) const;
  };

  void start_soon();
  void start_more();
  void send(Jobs::iterator job);
  void take_reply(Jobs::iterator job, const ApiReply& reply);
  void take_reread(Jobs::iterator job, const ApiReply& reply);
  void finish(Jobs::iterator job, rules::WriteResult result);

  net::EventLoop& loop_;
  Client& client_;
  Workloads& workloads_;
  Callbacks callbacks_;
  Jobs waiting_;
  Jobs under_way_;
  std::unordered_multimap<TargetId, Jobs::iterator, TargetHash> by_target_;
  net::Timer start_;
};

}  // namespace trimtab::kube
