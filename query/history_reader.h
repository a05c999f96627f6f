#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "query/client.h"
#include "query/history_piece.h"
#include "query/reply.h"
#include "query/send_queue.h"

namespace trimtab::query {

/// Reads the cycles before `present` with range queries, in pieces of bounded size. Orders that want the same
/// piece at the same time share it. Destroying it cancels all.
class HistoryReader {
 public:
  /// Its callbacks may run before `read` returns, and may give further orders.
  struct Order {
    /// The failure of one of these ends the order.
    std::vector<RequestId> required;
    std::vector<RequestId> optional;
    /// At least 1.
    int cycles;
    int cycles_in_a_piece;
    /// Oldest first.
    std::function<void(const HistoryPiece& piece)> on_piece;
    /// With the fault that cut it short, if one did.
    std::function<void(const std::optional<Fault>& failure)> on_end;
  };

  /// The references have to outlive it.
  HistoryReader(Client& client, const Plan& plan, Moment present, Duration interval);

  void read(Order order);
  /// Ends each order that is under way with that fault. Their callbacks must give no further one.
  void give_up(const Fault& why);

 private:
  /// Cycles are counted back from the present, so `oldest` is the larger.
  struct Span {
    int oldest;
    int newest;

    auto operator<=>(const Span&) const = default;
  };

  struct Fetch;

  struct Walk {
    Order order;
    Span span{};
    std::map<RequestId, std::shared_ptr<Fetch>> fetches;
    std::size_t missing = 0;
  };
  using Walks = std::list<Walk>;

  /// One range query.
  struct Fetch {
    RequestId request;
    Span span;
    Client::Call call;
    /// Empty once it has ended.
    std::vector<Walks::iterator> waiting;
    /// Null until then.
    std::shared_ptr<const RangeAnswers> answers;
  };

  Moment time_of(int cycles_ago) const { return present_ + -(cycles_ago * interval_); }
  Steps steps_of(Span span) const;
  void ask_from(Walks::iterator walk, int oldest);
  std::shared_ptr<Fetch> fetch_for(RequestId request, Span span);
  /// Does all that can be done without waiting.
  void run();
  void receive(std::size_t ticket, RangeReply vectors);
  void proceed(Walks::iterator walk);
  std::optional<Fault> deliver(const Walk& walk) const;

  Client& client_;
  const Plan& plan_;
  Moment present_;
  Duration interval_;
  Walks walks_;
  std::map<std::pair<RequestId, Span>, std::weak_ptr<Fetch>> shared_;
  /// Those that have not ended, by their tickets in `queues_`.
  std::map<std::size_t, std::shared_ptr<Fetch>> pending_;
  std::size_t next_ticket_ = 0;
  std::map<std::string, SendQueue> queues_;
  /// Walks that have all of their piece.
  std::vector<Walks::iterator> ready_;
};

}  // namespace trimtab::query
